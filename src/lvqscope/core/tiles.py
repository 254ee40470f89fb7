"""Work through a large frame piece by piece, so that memory does not grow with its size."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from lvqscope.core.frames import Region


def tiles(shape: tuple[int, ...], side: float, margin: int) -> Iterator[tuple[Region, Region]]:
    """Each tile with its `margin`, and the part of it whose objects are its to report.

    Those parts cover the frame once, and are at most `side` pixels wide and high.
    """
    rows, columns = (
        itertools.pairwise(np.linspace(0, size, math.ceil(size / side) + 1).astype(int).tolist())
        for size in shape[:2]
    )
    for (top, bottom), (left, right) in itertools.product(rows, columns):
        wide = Region(max(left - margin, 0), max(top - margin, 0), right + margin, bottom + margin)
        yield wide, Region(left, top, right, bottom)
