"""The objects that every method is trained and tested on."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from lvqscope.arrays import Array, Features
from lvqscope.classifier.scaling import Scaler
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.formats.archive import Archive, prefixed, write_archive


@dataclass(frozen=True)
class TrainingSet:
    """Labelled objects, and unlabelled ones from their samples or the pool. Arrays have a row for each."""

    features: Features
    classes: list[str]
    unit: str
    """What the folds hold out: "sample", "file", "frame" or "object"."""
    rows: Array
    """Rows of `ObjectStore.objects`."""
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
    pool: Array
    """Part of a random draw from all objects."""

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
        shapes = {name: COMPONENTS[name].picture for name in self.features if name in COMPONENTS}
        return {name: shape for name, shape in shapes.items() if shape}

    def split(self, fold: int) -> tuple[Array, Array]:
        """Which labelled objects train, and which test."""
        return self.labelled & (self.folds != fold), self.labelled & (self.folds == fold)

    def scaled(self, components: list[str], train: Array) -> Array:
        """These components of all objects, side by side, scaled by the training objects alone."""
        return np.hstack(
            [Scaler.fit(self.features[name][train]).transform(self.features[name]) for name in components]
        )


def write_training_set(path: Path, data: TrainingSet) -> None:
    entries = {field.name: getattr(data, field.name) for field in fields(data)}
    write_archive(path, prefixed("features", entries.pop("features")) | entries)


def read_training_set(path: Path) -> TrainingSet:
    with Archive(path) as archive:
        arrays = {field.name: archive[field.name] for field in fields(TrainingSet) if field.type is Array}
        return TrainingSet(
            archive.below("features"), archive.value("classes"), archive.value("unit"), **arrays
        )
