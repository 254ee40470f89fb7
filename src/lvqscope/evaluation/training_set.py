"""The objects that every method is trained and tested on."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.features.catalogue import PICTURES
from lvqscope.models.scaling import Scaler


@dataclass(frozen=True)
class TrainingSet:
    """Labelled objects, and unlabelled ones of their samples or drawn at random. Arrays have a row each."""

    features: Features
    classes: list[str]
    unit: str
    """What the folds hold out: "sample", "file", "frame" or "object"."""
    rows: Array
    """Rows of `StoredObjects.objects`."""
    codes: Array
    """Places in `classes`; −1 without a label."""
    samples: Array
    groups: Array
    """No split cuts a group."""
    twins: Array
    """Equal for identical objects."""
    folds: Array
    """−1 for an unlabelled object that belongs to no fold."""
    unbiased: Array
    """Labelled, and not picked for being hard or unusual: fit to estimate errors from."""
    random_draw: Array
    """Part of a random draw from all objects."""
    prompted: Array
    """Labelled with the model's guess in view."""

    @property
    def labelled(self) -> Array:
        return self.codes >= 0

    @property
    def scored(self) -> Array:
        """The objects that accuracy is measured on."""
        return self.unbiased if self.unbiased.any() else self.labelled

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def pictures(self) -> dict[str, tuple[int, int]]:
        """The shapes of the components that are aligned images."""
        return {name: PICTURES[name] for name in self.features if name in PICTURES}

    def split(self, fold: int) -> tuple[Array, Array]:
        """Which labelled objects train, and which test."""
        return self.labelled & (self.folds != fold), self.labelled & (self.folds == fold)

    def scaled(self, components: list[str], train: Array) -> Array:
        """These components of all objects, side by side, scaled by the training objects alone."""
        return np.hstack(
            [Scaler.fit(self.features[name][train]).transform(self.features[name]) for name in components]
        )
