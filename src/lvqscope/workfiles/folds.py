"""The fold of each accepted object, or −1, with its place among the batches."""

from pathlib import Path

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.workfiles.packed import PackedArchive, write_packed


def write_folds(path: Path, folds: Array, batches: Array, slots: Array, batch_names: list[str]) -> None:
    write_packed(path, {"fold": folds, "batch": batches, "slot": slots, "batches": batch_names})


def read_folds(path: Path) -> Array:
    with PackedArchive(path) as archive:
        return archive["fold"]


def read_batch_folds(path: Path, batch: str, size: int) -> Array:
    """In the order of one batch's `size` rows of features, some of whose objects labels may have replaced."""
    folds = np.full(size, -1)
    with PackedArchive(path) as archive:
        inside = archive["batch"] == archive.value("batches").index(batch)
        folds[archive["slot"][inside]] = archive["fold"][inside]
    return folds
