"""Train an LVQ classifier's first stage: its prototypes, then confidence and novelty from inner folds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias, TypeVar

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array
from lvqscope.models.calibration import calibrating_factor, class_weight_power
from lvqscope.models.initialisation import group_means
from lvqscope.models.lvq_classifier.model import LVQClassifier, signs_of_novelty
from lvqscope.models.lvq_classifier.prototypes import PrototypeSet
from lvqscope.models.lvq_classifier.scatter import ClassScatter
from lvqscope.models.novelty import NoveltyScale
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import blocks, class_is_taught
from lvqscope.models.two_stage_fit import Labelled

Fitted = TypeVar("Fitted", bound=LVQClassifier)

_USUAL_EXPONENT = 15.0
_LOG_EXPONENT_SPREAD = 1.0
_UNTAUGHT_DISTANCE = 2.0  # times that of the farthest class that a fold does know
_SIGN_WEIGHTS = (1, 0.5, 0.9)
_SURVEYED_OBJECTS = 1000
_LEAST_TYPICAL = 0.01  # objects that are their own prototypes lie at no distance


@dataclass(frozen=True)
class Lesson:
    """What prototypes are trained on. Every class has an object."""

    scaled: Array
    codes: Array
    parts: list[slice]
    """The runs of columns that belong together, as `JoinedColumns.parts`."""
    prototypes_per_class: int | None
    seed: int

    @cached_property
    def means(self) -> Array:
        """Of each class."""
        return group_means(
            self.scaled, [np.flatnonzero(self.codes == code) for code in np.unique(self.codes)]
        )


Trainer: TypeAlias = Callable[[Lesson], PrototypeSet]


def fit_first_stage(
    kind: type[Fitted], train: Trainer, labelled: Labelled, settings: ClassifierSettings, seed: int
) -> tuple[Fitted, Array]:
    """The model without context, and each object's held-out probabilities."""
    scaled, codes = labelled.scaled, labelled.codes
    lesson = Lesson(scaled, codes, labelled.columns.parts, settings.prototypes_per_class, seed)
    distances, remoteness = _held_out(train, lesson, labelled)
    prototypes, scatter = _trained(train, lesson)
    prototypes = _without_idle(prototypes, scaled, codes)

    taught = class_is_taught(codes, labelled.folds)
    exponent = _USUAL_EXPONENT * calibrating_factor(
        _USUAL_EXPONENT * np.log(distances), codes, taught, log_spread=_LOG_EXPONENT_SPREAD
    )
    log_shares = np.log(np.bincount(codes) / len(codes))
    power = class_weight_power(exponent * np.log(distances), log_shares, settings.class_weight)
    # A weight on a class's probability is a factor on its distances, so the nearest prototype still decides.
    factors = np.exp(power * (log_shares - log_shares.mean()) / exponent)
    distances *= factors
    prototypes = replace(prototypes, class_factors=prototypes.class_factors * factors)

    log_chances = -exponent * np.log(distances)
    signs = signs_of_novelty(remoteness, log_chances)
    ordinary = taught if taught.any() else ~taught
    model = kind(
        classes=labelled.classes,
        columns=labelled.columns,
        scaler=labelled.scaler,
        novelty=NoveltyScale.fit(
            signs[ordinary], distances[ordinary].argmin(axis=1), len(labelled.classes), _SIGN_WEIGHTS
        ),
        column_relevances=_relevances(prototypes, _some(scaled)),
        context=None,
        summary={"class_weight_power": power},
        prototypes=prototypes,
        scatter=scatter,
        exponent=exponent,
    )
    return model, softmax(log_chances, axis=1)


def _held_out(train: Trainer, lesson: Lesson, labelled: Labelled) -> tuple[Array, Array]:
    """Each object's distances to the classes and its remoteness, from prototypes that never saw its fold."""
    distances = np.full((len(lesson.codes), len(labelled.classes)), _UNTAUGHT_DISTANCE)
    remoteness = np.zeros((len(lesson.codes), 2))
    for rows, test in labelled.splits():
        present, codes = np.unique(lesson.codes[rows], return_inverse=True)
        if len(present) == 1:
            distances[test, present] = 1
            continue
        prototypes, scatter = _trained(train, replace(lesson, scaled=lesson.scaled[rows], codes=codes))
        for block in (test[part] for part in blocks(len(test))):
            known = prototypes.nearest(lesson.scaled[block])[0]
            distances[block] *= known.max(axis=1, keepdims=True)
            distances[np.ix_(block, present)] = known
            weighted = lesson.scaled[block] * prototypes.column_weights
            remoteness[block] = scatter.remoteness(weighted, known.argmin(axis=1))
    return distances, remoteness


def _trained(train: Trainer, lesson: Lesson) -> tuple[PrototypeSet, ClassScatter]:
    """Distances are in units of the typical one to the nearest prototype, so that two models' compare."""
    prototypes = train(lesson)
    typical = np.median(prototypes.nearest(_some(lesson.scaled))[0].min(axis=1))
    scatter = ClassScatter.fit(prototypes, lesson.scaled, lesson.codes, lesson.means, lesson.seed)
    return replace(prototypes, class_factors=prototypes.class_factors / max(typical, _LEAST_TYPICAL)), scatter


def _some(rows: Array) -> Array:
    return rows[:: 1 + len(rows) // _SURVEYED_OBJECTS]


def _without_idle(prototypes: PrototypeSet, scaled: Array, codes: Array) -> PrototypeSet:
    """Only the prototypes that stand for a training object: the nearest of its class to it."""
    return prototypes.only(np.unique(prototypes.nearest(scaled)[1][np.arange(len(codes)), codes]))


def _relevances(prototypes: PrototypeSet, scaled: Array) -> Array:
    """Each column's share in the mean squared slope of log(d₊/d₋), between the two nearest classes."""
    distances, nearest = prototypes.nearest(scaled)
    rows = np.arange(len(scaled))
    first, second = (
        prototypes.half_slopes(scaled, nearest[rows, codes]) / distances[rows, codes, None]
        for codes in np.argsort(distances, axis=1)[:, :2].T
    )
    slopes = np.square(first - second).mean(axis=0) + np.finfo(np.float32).tiny
    return slopes / slopes.sum()
