"""Coordinates in which single precision is enough, whatever the offset and the scale of the data."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.arrays import Array

_CENTRE_ROWS = 31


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
        return cls(centre, float(reach) or 1.0)

    def exact(self, X: Array) -> Array:
        """`X` in these coordinates, as float64."""
        return (X - self.centre) / self.unit

    def working(self, X: Array, out: Array | None = None) -> Array:
        """`X` in these coordinates, in `out` or else a new C-ordered float32 matrix."""
        result = np.empty(X.shape, np.float32) if out is None else out
        block = max(1, (1 << 15) // X.shape[1])
        for start in range(0, len(X), block):
            result[start : start + block] = self.exact(X[start : start + block])
        return result

    def original(self, points: Array) -> Array:
        """Points in these coordinates, back in the units of the data."""
        return points.astype(np.float64) * self.unit + self.centre
