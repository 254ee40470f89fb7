"""Edges and lines in a grid of cells over the aligned object.

The grid has one scale for the whole data set, so size counts, and it reaches past the object to the neck.
A head may lie on either face, so the two sides of the axis are added together.
"""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel
from lvqscope.features.catalogue import CELL_LANES, CELL_SLICES, EDGE_DIRECTIONS, RIDGE_DIRECTIONS
from lvqscope.features.view import GRID, Views

_ROWS, _COLUMNS = GRID
_CELLS = 2 * len(CELL_LANES), CELL_SLICES
_CELL = _COLUMNS // CELL_SLICES
_NORMALS = np.arange(len(RIDGE_DIRECTIONS)) * (math.pi / len(RIDGE_DIRECTIONS))
_BENDS = np.array([np.cos(_NORMALS) ** 2, np.sin(2 * _NORMALS), np.sin(_NORMALS) ** 2], np.float32).T
_DARK_AND_BRIGHT_LINES = np.vstack([_BENDS, -_BENDS])
"""From the second derivatives in xx, xy and yy."""


def edges(views: Views) -> Array:
    """For each cell, how steeply the image brightens in each of eight directions."""
    means = np.empty((len(views), len(EDGE_DIRECTIONS), *_CELLS), np.float32)
    for view, own in zip(views, means, strict=True):
        smooth = cv2.GaussianBlur(view.grid, (0, 0), 0.7)
        responses = np.zeros((len(own), *GRID), np.float32)
        _share_among_directions(
            *cv2.cartToPolar(_derivative(smooth, 1, 0), _derivative(smooth, 0, 1)), responses
        )
        own[:] = _cell_means(responses)
    return _folded(means, mirrored=-np.arange(len(EDGE_DIRECTIONS)))


def ridges(views: Views) -> Array:
    """For each cell, the strength of dark and of bright lines in each of four directions."""
    count = len(RIDGE_DIRECTIONS)
    means = np.empty((len(views), 2 * count, *_CELLS), np.float32)
    for view, own in zip(views, means, strict=True):
        smooth = cv2.GaussianBlur(view.grid, (0, 0), 1.5)
        second = np.array([_derivative(smooth, *orders) for orders in ((2, 0), (1, 1), (0, 2))])
        bends = _DARK_AND_BRIGHT_LINES @ second.reshape(len(second), -1)
        own[:] = _cell_means(np.maximum(bends, 0, out=bends))
    mirrored = -np.arange(count) % count
    return _folded(means, np.concatenate([mirrored, mirrored + count]))


def _derivative(image: Array, x_order: int, y_order: int) -> Array:
    return cv2.Sobel(image, cv2.CV_32F, x_order, y_order, borderType=cv2.BORDER_REPLICATE)


@kernel
def _share_among_directions(slope: Array, direction: Array, responses: Array) -> None:
    """Each slope goes to its two nearest directions."""
    count = len(responses)
    for row in range(slope.shape[0]):
        for column in range(slope.shape[1]):
            place = direction[row, column] * (count / math.tau)
            below = min(int(place), count - 1)
            responses[below, row, column] = slope[row, column] * (below + 1 - place)
            responses[below + 1 - count, row, column] = slope[row, column] * (place - below)


def _cell_weights(cells: int, pixels: int) -> Array:
    """Overlapping Gaussian weights, so that a small shift of the object changes every cell only a little."""
    centres = (np.arange(cells) + 0.5) * _CELL - 0.5
    weights = np.exp(-0.5 * ((np.arange(pixels) - centres[:, None]) / (0.45 * _CELL)) ** 2)
    return (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)


_LANE_WEIGHTS = _cell_weights(2 * len(CELL_LANES), _ROWS)
_SLICE_WEIGHTS = np.ascontiguousarray(_cell_weights(CELL_SLICES, _COLUMNS).T)


def _cell_means(responses: Array) -> Array:
    return _LANE_WEIGHTS @ (responses.reshape(-1, _COLUMNS) @ _SLICE_WEIGHTS).reshape(-1, _ROWS, CELL_SLICES)


def _folded(means: Array, mirrored: Array) -> Array:
    """The sum of both sides of (objects, kinds, lanes, slices), over its mean. The root lifts faint cells.

    `mirrored` is the kind that each becomes on the other side of the axis.
    """
    both = (means + means[:, mirrored, ::-1])[:, :, : len(CELL_LANES)]
    cells = np.maximum(both.transpose(0, 2, 3, 1).reshape(len(means), -1), 0)
    return np.sqrt(cells / np.maximum(cells.mean(axis=1, keepdims=True), 1e-30))
