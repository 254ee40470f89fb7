"""Other tools' masks as label images."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.io.images import open_frames


def read_masks(path: Path) -> Iterator[Array]:
    """Each frame in the file as a label image: int32, with 0 for the background."""
    with open_frames(path) as frames:
        for frame in frames:
            yield _to_mask(frame.values(), path)


def _to_mask(values: Array, path: Path) -> Array:
    if values.min() < 0 or (
        values.dtype.kind == "f" and not (np.isfinite(values) & (values == values.round())).all()
    ):
        raise InputError(
            f"{path}: a mask holds whole numbers from 0 up, and this does not. "
            "Export the segmentation itself, not probabilities."
        )
    if values.ndim == 3:  # each colour is one label, and black stays 0
        colours = values.astype(np.int64) @ (int(values.max()) + 1) ** np.arange(values.shape[2])
        distinct, codes = np.unique(colours, return_inverse=True)
        values = codes.reshape(colours.shape) + (distinct[0] > 0)
    mask = values.astype(np.int32)
    if mask.all():  # ilastik numbers its classes from 1, the background among them
        labels, areas = np.unique(mask, return_counts=True)
        mask[mask == labels[areas.argmax()]] = 0
    return mask
