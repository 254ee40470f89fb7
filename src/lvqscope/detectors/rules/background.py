"""What the frame would look like without its objects."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander2d

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import halved_towards

_MEDIAN_CELLS = (0.4, 0.8)
"""In widths of the widest object."""
_CELL = 0.3
"""In object lengths."""
_MOST_CELLS = 64
_SAMPLES_PER_CELL = 3
_HIGHEST_DEGREE = 4
_TOLERANCES = (0.0, 0.0, 1.0, 1.0, 1.0)
"""For each round of the fit. The first keep only the emptier half, which finds the slide under a crowd."""
_UNEVENNESS = 0.03
"""Cells within this share of the brightness from the trend are background, however little they scatter."""
_GLARE = 4
"""Cells this many tolerances beyond the trend, away from the objects, are a scale bar or a glint."""


def median_background(grey: Array, widest: float) -> Array:
    """A median over about four times the widest object, taken in two steps on ever smaller copies."""
    rows, columns = grey.shape[:2]
    for cell in widest * np.array(_MEDIAN_CELLS):
        grey = cv2.medianBlur(_resized(grey, rows / cell, columns / cell), 5)
    return cv2.resize(grey, (columns, rows))


def trend_background(image: Array, visible: Array, length: float, sign: float) -> Array:
    """A smooth surface through the empty, visible parts. Objects of about `length` lie on its `sign` side.

    For large and crowded objects, where a median would be pulled by them and too coarse for dark corners.
    """
    rows, columns = visible.shape
    cell = max(_CELL * length, max(rows, columns) / _MOST_CELLS)
    step = max(int(cell / _SAMPLES_PER_CELL), 1)
    cells = _resized(image[::step, ::step], rows / cell, columns / cell)
    shown = _resized(255 * visible[::step, ::step], rows / cell, columns / cell).ravel()
    shown = shown == shown.max()
    basis = _polynomials(cells.shape[:2], int(min(min(rows, columns) / (2 * length), _HIGHEST_DEGREE)))
    values = cells.reshape(len(basis), -1)
    empty, to_mean = shown, np.full(values.shape[1], 1 / values.shape[1])
    for share in _TOLERANCES:
        # The normal equations are as small as the basis, however many cells there are.
        weighted = basis.T * empty
        trend = basis @ np.linalg.lstsq(weighted @ basis, weighted @ values)[0]
        excess = sign * (values - trend) @ to_mean
        tolerance = 2 * np.median(np.abs(excess[empty])) + _UNEVENNESS * np.abs(trend @ to_mean)
        limit = np.maximum(share * tolerance, np.median(excess[empty]))
        empty = shown & (excess <= limit) & (excess >= -_GLARE * tolerance)
    rest = np.where(empty[:, None], values - trend, 0).reshape(cells.shape).astype(np.float32)
    surface = trend.reshape(cells.shape).astype(np.float32) + median_background(rest, length / cell)
    return cv2.resize(surface, (columns, rows))


@lru_cache(maxsize=8)
def _polynomials(shape: tuple[int, ...], degree: int) -> Array:
    """One row for each cell, and one column for each polynomial in x and y up to `degree`."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    powers = np.add.outer(range(degree + 1), range(degree + 1)).ravel()
    return legvander2d(x.ravel(), y.ravel(), (degree, degree))[:, powers <= degree]


def _resized(image: Array, rows: float, columns: float) -> Array:
    rows, columns = max(1, round(rows)), max(1, round(columns))
    image, _ = halved_towards(image, max(rows / image.shape[0], columns / image.shape[1]))
    return cv2.resize(image, (columns, rows), interpolation=cv2.INTER_AREA)
