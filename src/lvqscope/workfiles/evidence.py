"""One batch's first-stage answers: those of the final model, and of the model without each object's fold."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lvqscope.core.arrays import Array, prefixed
from lvqscope.io.archive import Archive, write_archive
from lvqscope.models.interface import Evidence

if TYPE_CHECKING:
    from lvqscope.workfiles.objects import StoredObjects


def write_evidence(path: Path, final: Evidence, held_out: Evidence) -> None:
    write_archive(path, prefixed("final", vars(final)) | prefixed("held_out", vars(held_out)))


def read_evidence(paths: Sequence[Path], store: "StoredObjects", field: str, held_out: bool) -> Array:
    """One field of `Evidence` for all objects. A million objects' fields do not fit in memory together."""
    name = f"{'held_out' if held_out else 'final'}/{field}"
    with Archive(paths[0]) as archive:
        like = archive[name]
    gathered = np.empty((len(store.objects), *like.shape[1:]), dtype=like.dtype)
    for batch, rows, slots in store.by_batch(np.arange(len(gathered))):
        with Archive(paths[batch]) as archive:
            gathered[rows] = archive[name][slots]
    return gathered
