"""The estimators whose distance is Euclidean in weighted columns, as trainers of the LVQ classifier."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.lvq.active_lvq import ActiveLVQ
from lvqscope.models.lvq.base import PrototypeModel
from lvqscope.models.lvq.glvq import GLVQ
from lvqscope.models.lvq.hlvq import HLVQ
from lvqscope.models.lvq.lvq1 import LVQ1
from lvqscope.models.lvq_classifier.first_stage import Lesson
from lvqscope.models.lvq_classifier.prototypes import PrototypeSet

_SMALL_POOL = 96


def train_lvq1(lesson: Lesson) -> PrototypeSet:
    return _prototypes(_fitted(LVQ1(), lesson))


def train_active_lvq(lesson: Lesson) -> PrototypeSet:
    model = ActiveLVQ()
    if len(lesson.codes) > model.pool_size:
        # Several pools lose their cached distances every epoch. Small ones cost a tenth, and serve the
        # threshold rule as well, since it takes examples in random order.
        model.pool_size = _SMALL_POOL
    return _prototypes(_fitted(model, lesson))


def train_glvq(lesson: Lesson) -> PrototypeSet:
    return _prototypes(_fitted(GLVQ(), lesson))


def train_hlvq(lesson: Lesson) -> PrototypeSet:
    widths = [part.stop - part.start for part in lesson.parts]
    model = HLVQ(components=widths)
    _fitted(model, lesson)
    return _prototypes(model, np.repeat(np.sqrt(model.distance_factors_), widths))


def _fitted(model: PrototypeModel, lesson: Lesson) -> PrototypeModel:
    count = lesson.prototypes_per_class or model.prototypes_per_class
    return model.set_params(prototypes_per_class=count, random_state=lesson.seed).fit(
        lesson.scaled, lesson.codes
    )


def _prototypes(model: PrototypeModel, column_weights: Array | None = None) -> PrototypeSet:
    weights = np.ones(model.n_features_in_) if column_weights is None else column_weights
    return PrototypeSet.euclidean(model.prototypes_, model.prototype_labels_, weights)
