"""One batch of features: the columns' names, and each object's components, thumbnail and acrosome."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.core.rounding import FEATURE_STEPS
from lvqscope.features.catalogue import PATCH_SHAPE
from lvqscope.workfiles.packed import PackedArchive, packing
from lvqscope.workfiles.packing import FixedPoint

THUMBNAILS, ACROSOMES = "thumbnails", "acrosomes"

_FIXED = {name: FixedPoint(step) for name, step in FEATURE_STEPS.items()}
_FIXED["patch"] = FixedPoint(FEATURE_STEPS["patch"], PATCH_SHAPE, smooth_along=(0, 1))


def write_features(
    path: Path, columns: Mapping[str, Sequence[str]], runs: Iterable[Mapping[str, Array]]
) -> None:
    """Each run of rows has the components, `THUMBNAILS` and, but for a table, `ACROSOMES`."""
    with packing(path, _FIXED) as archive:
        archive.write({"columns": columns})
        for run in runs:
            archive.append(run)


def read_column_names(path: Path) -> dict[str, list[str]]:
    with PackedArchive(path) as archive:
        return archive.value("columns")


def read_row_count(path: Path) -> int:
    with PackedArchive(path) as archive:
        return archive.row_count


def read_features(path: Path, components: Sequence[str], slots: Array) -> Features:
    with PackedArchive(path) as archive:
        if not len(slots):
            columns = archive.value("columns")
            return {name: np.empty((0, len(columns[name])), np.float32) for name in components}
        return {name: archive.rows(name, slots) for name in components}


def read_thumbnails(path: Path, part: int) -> Array:
    with PackedArchive(path) as archive:
        return archive.part(THUMBNAILS, part)


def read_acrosomes(path: Path, slots: Array) -> Array:
    """As `measure_acrosomes` gives them."""
    with PackedArchive(path) as archive:
        return archive.rows(ACROSOMES, slots)
