"""What the frame would look like without its objects."""

import cv2
import numpy as np
from numpy.polynomial.legendre import legvander2d

from lvqscope.core.arrays import Array

_MOST_CELLS = 96
_TOLERANCE = 0.03
"""Cells within this share of the brightness from the trend are background."""


def median_background(grey: Array, widest: float) -> Array:
    """A median over about four times the widest object, taken in two steps on ever smaller copies."""
    rows, columns = grey.shape
    for cell in (0.4 * widest, 0.8 * widest):
        grey = cv2.medianBlur(_resized(grey, rows / cell, columns / cell), 5)
    return cv2.resize(grey, (columns, rows))


def trend_background(grey: Array, length: float, sign: float) -> Array:
    """A smooth surface through the empty parts. Objects of about `length` lie on its `sign` side.

    For large and crowded objects, where a median would be pulled by them and too coarse for dark corners.
    """
    rows, columns = grey.shape
    cell = max(0.25 * length, max(rows, columns) / _MOST_CELLS)
    cells = _resized(grey, rows / cell, columns / cell)
    degree = int(min(min(rows, columns) / (2 * length), 4))
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in cells.shape), indexing="ij")
    powers = np.add.outer(range(degree + 1), range(degree + 1)).ravel()
    basis = legvander2d(x.ravel(), y.ravel(), (degree, degree))[:, powers <= degree]
    values = cells.ravel()
    empty = np.ones(len(values), bool)
    for _ in range(8):
        trend = basis @ np.linalg.lstsq(basis[empty], values[empty])[0]
        excess = sign * (values - trend)
        scatter = np.median(np.abs(excess[empty]))
        tolerance = 2 * scatter + _TOLERANCE * np.abs(trend)
        empty = (excess <= tolerance) & (excess >= -4 * tolerance)
    rest = np.where(empty, values - trend, 0).reshape(cells.shape).astype(np.float32)
    surface = trend.reshape(cells.shape).astype(np.float32) + median_background(rest, length / cell)
    return cv2.resize(surface, (columns, rows))


def _resized(image: Array, rows: float, columns: float) -> Array:
    return cv2.resize(image, (max(1, round(columns)), max(1, round(rows))), interpolation=cv2.INTER_AREA)
