"""One batch's first-stage answers: those of the final model, and of the model without each object's fold."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from lvqscope.core.arrays import Array, prefixed
from lvqscope.models.interface import Evidence
from lvqscope.workfiles.packed import PackedArchive, joined, write_packed

if TYPE_CHECKING:
    from lvqscope.workfiles.objects import StoredObjects


def write_evidence(path: Path, final: Sequence[Evidence], held_out: Sequence[Evidence]) -> None:
    """Each has the evidence for one run of the batch's objects after another."""
    write_packed(
        path,
        prefixed("final", joined([*map(vars, final)])) | prefixed("held_out", joined([*map(vars, held_out)])),
    )


def read_evidence(paths: Sequence[Path], store: "StoredObjects", field: str, held_out: bool) -> Array:
    """One field of `Evidence` for all objects. A million objects' fields do not fit in memory together."""
    name = f"{'held_out' if held_out else 'final'}/{field}"
    with PackedArchive(paths[0]) as archive:
        like = archive[name]
    gathered = np.empty((len(store.objects), *like.shape[1:]), dtype=like.dtype)
    for batch, rows, slots in store.by_batch(np.arange(len(gathered))):
        with PackedArchive(paths[batch]) as archive:
            gathered[rows] = archive[name][slots]
    return gathered
