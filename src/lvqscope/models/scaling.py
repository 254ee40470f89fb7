"""Bring columns of any unit and shape to a common scale."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from lvqscope.core.arrays import Array

_LEVELS = (np.arange(64) + 0.5) / 64
_NORMAL_SCORES = ndtri(_LEVELS)

# The curves tried: centred on the lowest, middle or highest quantile, and this wide in ranges of the column.
_CENTRES = (len(_LEVELS) // 2, 0, -1)
_WIDTHS = (0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
_MODE_GAP = 0.4


@dataclass(frozen=True)
class Scaler:
    """Fills missing values with the median, evens out long tails, and standardises.

    A column goes through ``asinh((x - centre) / width)``, which is straight near the centre and logarithmic
    far from it. Centre and width are those that bring the column's quantiles closest to a normal
    distribution's, so an area becomes nearly its logarithm and a pixel stays nearly as it is. Unlike ranks,
    the curve keeps rising beyond the training values, so an extreme object still looks extreme.
    A column that is constant or empty in training becomes zero.
    """

    median: Array
    centre: Array
    width: Array
    mean: Array
    gain: Array

    @classmethod
    def fit(cls, matrix: Array) -> "Scaler":
        columns = matrix.shape[1]
        # A block of columns at a time, so that the double-precision copies stay small.
        blocks = [_fit_columns(matrix[:, start : start + 128]) for start in range(0, columns, 128)]
        return cls(*np.hstack(blocks))

    def transform(self, matrix: Array) -> Array:
        """A finite float32 matrix of the same shape."""
        scaled = _bend(matrix, self.median, self.centre, self.width)
        scaled -= self.mean
        scaled *= self.gain
        return scaled

    def inverse(self, scaled: Array) -> Array:
        """Scaled values in the columns' own units. A column that was constant gets that value."""
        bent = np.divide(scaled, self.gain, out=np.zeros(scaled.shape), where=self.gain > 0) + self.mean
        return np.sinh(bent) * self.width + self.centre


def _bend(matrix: Array, median: Array, centre: Array, width: Array) -> Array:
    values = np.array(matrix, dtype=np.float32, order="C")
    np.copyto(values, median, where=~np.isfinite(values))
    with np.errstate(over="ignore"):
        values -= centre
        values /= width
    return _asinh(np.clip(values, -1e18, 1e18, out=values))


def _asinh(values: Array) -> Array:
    """Within 2e-7 of `np.arcsinh`, which takes four times as long without AVX-512. Squares must be finite."""
    sizes = np.abs(values)
    sizes += np.sqrt(np.square(values) + 1)
    return np.copysign(np.log(sizes, out=sizes), values, out=sizes)


def _fit_columns(matrix: Array) -> Array:
    """The five rows of a `Scaler` for these columns."""
    ordered = np.array(matrix.T, np.float32, order="C")
    missing = ~np.isfinite(ordered)
    ordered[missing] = np.nan
    ordered.sort()
    known = len(matrix) - missing.sum(axis=1)

    def at(ranks: Array) -> Array:
        return np.nan_to_num(ordered[np.arange(len(known)), np.maximum(ranks.astype(int), 0)]).astype(float)

    median = (at((known - 1) // 2) + at(known // 2)) / 2
    quantiles = at(_LEVELS[:, None] * known)
    extent = quantiles[-1] - quantiles[0]
    extent = np.where(extent > 0, extent, at(known - 1) - at(0 * known))
    extent = np.clip(np.where(extent > 0, extent, 1), 1e-30, 1e38)

    centres = np.array([quantiles[row] for row in _CENTRES for _ in _WIDTHS])
    widths = np.array([extent * share for _ in _CENTRES for share in _WIDTHS])
    bent = _asinh((quantiles - centres[:, None]) / widths[:, None])
    bent -= bent.mean(axis=1, keepdims=True)
    normality = (_NORMAL_SCORES @ bent) / np.maximum(np.linalg.norm(bent, axis=1), 1e-12)
    # A wide gap away from the ends parts two modes, perhaps two classes, and a curve would close it.
    two_modes = np.diff(quantiles[1:-1], axis=0).max(axis=0) > _MODE_GAP * extent
    # Rounded, so that among equal curves the first and mildest wins.
    best = np.where(two_modes, 0, normality.round(6).argmax(axis=0)), np.arange(len(known))

    curve = np.array([median, centres[best], widths[best]], dtype=np.float32)
    values = _bend(matrix, *curve).astype(np.float64)
    spread = values.std(axis=0)
    gain = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-9)
    return np.vstack([curve, values.mean(axis=0), gain]).astype(np.float32)
