"""The LVQ classifiers. They differ in how they are trained, and are applied and stored alike."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import ClassVar, Self

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array, Features
from lvqscope.models.interface import TrainingData
from lvqscope.models.lvq_classifier.prototypes import PrototypeSet
from lvqscope.models.lvq_classifier.scatter import ClassScatter
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.storage import Shapes, checked_sizes, require
from lvqscope.models.two_stage import TwoStageClassifier

_DOUBT_TEMPERATURE = 3  # calibrated probabilities are too near one to rank the sure answers
_SHAPES: Shapes = {
    "prototypes/positions": ("f", ("prototypes", "columns")),
    "prototypes/codes": ("i", ("prototypes",)),
    "prototypes/column_weights": ("f", ("columns",)),
    "prototypes/axes": ("f", ("columns", "axes")),
    "prototypes/local_metrics": ("f", ("classes", "local", "local")),
    "prototypes/class_factors": ("f", ("classes",)),
    "scatter/axes": ("f", ("columns", "scatter_axes")),
    "scatter/means": ("f", ("classes", "columns")),
    "scatter/whitenings": ("f", ("classes", "scatter_axes", "scatter_axes")),
    "exponent": ("f", ()),
}


@dataclass(frozen=True)
class LVQClassifier(TwoStageClassifier):
    """Gives an object the class of its nearest prototype. It holds no training object."""

    PARTS: ClassVar = {**TwoStageClassifier.PARTS, "prototypes": PrototypeSet, "scatter": ClassScatter}
    TRAINER: ClassVar[str]
    """A `first_stage.Trainer`, by name: it is slow to load, and applying a model needs none of it."""
    FOLDS_PICTURES: ClassVar[bool] = True
    RELIABILITY: ClassVar[float | None] = None
    """As in `ContextStage`."""

    prototypes: PrototypeSet
    scatter: ClassScatter
    exponent: float
    """A class's probability is in proportion to its distance to the power of minus this."""

    @classmethod
    def fit(cls, data: TrainingData, settings: ClassifierSettings, seed: int) -> tuple[Self, Array]:
        from lvqscope.models.lvq_classifier.first_stage import fit_first_stage
        from lvqscope.models.two_stage_fit import fit_two_stages

        first_stage = partial(fit_first_stage, cls, resolve_name(cls.TRAINER))
        return fit_two_stages(
            first_stage, data, settings, seed, fold_pictures=cls.FOLDS_PICTURES, reliability=cls.RELIABILITY
        )

    @property
    def prototype_classes(self) -> Array:
        return self.prototypes.codes

    @property
    def prototype_features(self) -> dict[str, Array]:
        return self.columns.parted(self.scaler.inverse(self.prototypes.positions))

    @property
    def prototype_deviations(self) -> dict[str, Array]:
        return self.columns.by_component(self.prototypes.positions)

    def contributions(self, features: Features, answers: Array, rivals: Array) -> dict[str, Array]:
        scaled = np.vstack(list(self._scaled_blocks(features)))
        nearest, rows = self.prototypes.nearest(scaled)[1], np.arange(len(scaled))
        own, rival = (
            (scaled - self.prototypes.positions[chosen]) * self.prototypes.half_slopes(scaled, chosen)
            for chosen in (nearest[rows, answers], nearest[rows, rivals])
        )
        return self.columns.by_component(rival - own)

    def _first_stage(self, scaled: Array) -> tuple[Array, Array, Array, Array]:
        distances, nearest = self.prototypes.nearest(scaled)
        log_chances = -self.exponent * np.log(distances)
        remoteness = self.scatter.remoteness(
            scaled * self.prototypes.column_weights, distances.argmin(axis=1)
        )
        return softmax(log_chances, axis=1), distances, nearest, signs_of_novelty(remoteness, log_chances)

    @classmethod
    def _check_arrays(cls, arrays: Mapping[str, Array]) -> None:
        sizes = checked_sizes(arrays, _SHAPES)
        require(sizes["local"] <= sizes["axes"], "prototypes/local_metrics", "is malformed")


class LVQ1Classifier(LVQClassifier):
    TRAINER = "lvqscope.models.lvq_classifier.euclidean:train_lvq1"
    FOLDS_PICTURES = False


class ActiveLVQClassifier(LVQClassifier):
    TRAINER = "lvqscope.models.lvq_classifier.euclidean:train_active_lvq"
    FOLDS_PICTURES = False


class GLVQClassifier(LVQClassifier):
    TRAINER = "lvqscope.models.lvq_classifier.euclidean:train_glvq"


class HLVQClassifier(LVQClassifier):
    TRAINER = "lvqscope.models.lvq_classifier.euclidean:train_hlvq"
    RELIABILITY = 0.8


class GMLVQClassifier(LVQClassifier):
    TRAINER = "lvqscope.models.lvq_classifier.local_gmlvq:train_gmlvq"


def signs_of_novelty(remoteness: Array, log_chances: Array) -> Array:
    """(objects, 3): far from the answer's class, near other classes too, and far off the usual axes."""
    doubt = 1 - softmax(log_chances / _DOUBT_TEMPERATURE, axis=1).max(axis=1)
    return np.column_stack([remoteness[:, 0], doubt, remoteness[:, 1]])
