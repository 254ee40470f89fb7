"""Edges and lines in a grid of cells over the aligned object.

The grid has one scale for the whole data set, so size counts, and it reaches past the object to the neck.
A head may lie on either face, so the two sides of the axis are added together.
"""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import to_grey
from lvqscope.features.catalogue import CELL_LANES, CELL_SLICES, EDGE_DIRECTIONS, RIDGE_DIRECTIONS
from lvqscope.features.view import ObjectView, standardised

_CELL = 6
_ROWS, _COLUMNS = 2 * len(CELL_LANES) * _CELL, CELL_SLICES * _CELL
_SPAN = 1.8
"""The grid's length, in typical object lengths."""


def edges(view: ObjectView) -> Array:
    """For each cell, how steeply the image brightens in each of eight directions."""
    sides = _both_sides(view, blur=0.7)
    slope, direction = cv2.cartToPolar(_derivative(sides, 1, 0), _derivative(sides, 0, 1))
    count = len(EDGE_DIRECTIONS)
    # Each slope is shared between its two nearest directions.
    apart = np.abs(direction * (count / math.tau) - np.arange(count, dtype=np.float32)[:, None, None])
    return _pooled(slope * np.maximum(1 - np.minimum(apart, count - apart), 0))


def ridges(view: ObjectView) -> Array:
    """For each cell, the strength of dark and of bright lines in each of four directions."""
    sides = _both_sides(view, blur=1.5)
    xx, xy, yy = (_derivative(sides, *orders) for orders in ((2, 0), (1, 1), (0, 2)))
    normals = np.arange(len(RIDGE_DIRECTIONS), dtype=np.float32) * (math.pi / len(RIDGE_DIRECTIONS))
    cos, sin = np.cos(normals)[:, None, None], np.sin(normals)[:, None, None]
    bends = xx * cos**2 + xy * (2 * cos * sin) + yy * sin**2
    return _pooled(np.maximum(np.concatenate([bends, -bends]), 0))


def _both_sides(view: ObjectView, blur: float) -> Array:
    """The grid's pixels, above their own mirror image."""
    length = _SPAN * view.object_length
    window = standardised(to_grey(view.window((_ROWS, _COLUMNS), (length * _ROWS / _COLUMNS, length))))
    smooth = cv2.GaussianBlur(window, (0, 0), blur)
    return np.vstack([smooth, smooth[::-1]])


def _derivative(image: Array, x_order: int, y_order: int) -> Array:
    # Where the two copies meet a row repeats, so it must also repeat at the top and bottom.
    return cv2.Sobel(image, cv2.CV_32F, x_order, y_order, borderType=cv2.BORDER_REPLICATE)


def _cell_weights(cells: int, pixels: int) -> Array:
    """Overlapping Gaussian weights, so that a small shift of the object changes every cell only a little."""
    centres = (np.arange(cells) + 0.5) * _CELL - 0.5
    weights = np.exp(-0.5 * ((np.arange(pixels) - centres[:, None]) / (0.45 * _CELL)) ** 2)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


_LANE_WEIGHTS = np.tile(_cell_weights(len(CELL_LANES), _ROWS), 2)
_SLICE_WEIGHTS = _cell_weights(CELL_SLICES, _COLUMNS).T


def _pooled(responses: Array) -> Array:
    """Cell means of (kinds, rows, columns), relative to their average. The root lets faint ones count."""
    cells = (_LANE_WEIGHTS @ responses @ _SLICE_WEIGHTS).transpose(1, 2, 0).ravel()
    return np.sqrt(cells / (cells.mean() or 1))
