"""Where round things lie, even in a clump: a Hough transform in which each edge votes along its slope.

scikit-image's `hough_circle` lets each edge vote all round, which takes far longer and finds gaps as well.
"""

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel
from lvqscope.detectors.grains.edges import LARGEST_RADIUS, Edges
from lvqscope.detectors.grains.tracing import Ellipses

_RADIUS_STEP = 2 ** (1 / 3)
_CELLS_PER_RADIUS = 4
_LEAST_VOTES = 0.33
"""As a share of the circumference."""
_WEAKEST_VOTER = 0.5
"""In plain edges."""
_ONE_SIDED = 0.7
"""Votes that all come from one side are those of a line, and lose this share of their weight."""
_SMOOTHING = 0.6
"""In cells."""


def circles(edges: Edges, smallest: float) -> Ellipses:
    """Each circle, from a radius of `smallest`, that edges follow for a good part of its way."""
    centres, radii = [np.empty(0, complex)], [np.empty(0)]
    for level, falls in enumerate(edges.levels):
        voters = _crests(falls)
        radius = LARGEST_RADIUS / _RADIUS_STEP**0.5
        while radius * 2**level >= smallest and (level == 0 or radius > LARGEST_RADIUS / 2):
            found = _centres(voters, falls.shape, radius)
            centres.append(found * 2**level)
            radii.append(np.full(len(found), radius * 2**level))
            radius /= _RADIUS_STEP
    centre = np.concatenate(centres)
    return Ellipses(centre, np.concatenate(radii), np.zeros_like(centre))


def _centres(voters: Array, shape: tuple[int, ...], radius: float) -> Array:
    cell = radius / _CELLS_PER_RADIUS
    votes = np.zeros((int(shape[0] / cell) + 2, int(shape[1] / cell) + 2, 3), np.float32)
    _vote(voters, radius, cell, votes)
    total, right, down = cv2.split(cv2.boxFilter(votes, -1, (3, 3), normalize=False))
    share = cv2.GaussianBlur(total - _ONE_SIDED * cv2.magnitude(right, down), (3, 3), _SMOOTHING)
    is_peak = (share > _LEAST_VOTES * 2 * np.pi * radius) & (share == cv2.dilate(share, np.ones((3, 3))))
    y, x = np.divmod(np.flatnonzero(is_peak), share.shape[1])
    return (x + 1j * y) * cell


@kernel
def _crests(falls: Array) -> Array:
    """For each pixel that is steeper than the next uphill and downhill: x, y, its direction, and a weight."""
    rows, columns, _ = falls.shape
    found, count = np.empty((rows * columns, 5), np.float32), 0
    for y in range(1, rows - 1):
        for x in range(1, columns - 1):
            power = falls[y, x, 0] ** 2 + falls[y, x, 1] ** 2
            if power < _WEAKEST_VOTER**2:
                continue
            slope = np.sqrt(power)
            right, down = falls[y, x, 0] / slope, falls[y, x, 1] / slope
            dx, dy = round(right), round(down)
            ahead = falls[y + dy, x + dx, 0] * right + falls[y + dy, x + dx, 1] * down
            behind = falls[y - dy, x - dx, 0] * right + falls[y - dy, x - dx, 1] * down
            if ahead < slope >= behind:
                found[count, :2] = x, y
                found[count, 2:4] = right, down
                found[count, 4] = min(slope, 1.0)
                count += 1
    return found[:count]


@kernel
def _vote(voters: Array, radius: float, cell: float, votes: Array) -> None:
    """Add each voter's weight and direction to the cell that lies `radius` uphill."""
    for index in range(len(voters)):
        x, y, right, down, weight = voters[index]
        column, row = round((x - radius * right) / cell), round((y - radius * down) / cell)
        if 0 <= row < votes.shape[0] and 0 <= column < votes.shape[1]:
            votes[row, column, 0] += weight
            votes[row, column, 1] += weight * right
            votes[row, column, 2] += weight * down
