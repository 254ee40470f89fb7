"""Coordinates in which single precision is enough, whatever the offset and the scale of the data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array

_CENTRE_ROWS = 31
_BLOCK_VALUES = 1 << 15


@dataclass(frozen=True)
class Coordinates:
    """A shift and one common factor, which change no ratio of Euclidean distances."""

    centre: Array
    unit: float

    @classmethod
    def of(cls, X: Array) -> Self:
        """Coordinates that put `X` around zero, inside [-1, 1]."""
        # A median, because one wild value would drag a mean far from all the other rows.
        some_rows = np.sort(X[:: max(1, len(X) // _CENTRE_ROWS)], axis=0)
        centre = some_rows[len(some_rows) // 2].astype(np.float64)
        reach = max((X.max(axis=0) - centre).max(), (centre - X.min(axis=0)).max())
        return cls(centre, float(reach) if reach > np.finfo(float).tiny else 1.0)

    def exact(self, X: Array) -> Array:
        """`X` in these coordinates, as float64."""
        shifted = X - self.centre
        shifted *= 1 / self.unit
        return shifted

    def original(self, points: Array) -> Array:
        """Points in these coordinates, back in the units of the data."""
        return points.astype(np.float64) * self.unit + self.centre


def row_blocks(X: Array) -> Iterator[slice]:
    """Runs of rows whose float64 copies stay in the processor's cache."""
    rows = max(1, _BLOCK_VALUES // X.shape[1])
    return (slice(start, start + rows) for start in range(0, len(X), rows))
