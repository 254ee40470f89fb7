"""Follow the cells of one field from frame to frame. See docs/videos.md."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.assignment import cheapest_pairs

_REACH_IN_SPACINGS = 0.25  # further than this, a neighbour is too likely to be taken for the cell itself
_REACH_IN_LENGTHS = (0.75, 3)
_LONGEST_GAP = 30  # frames; a cell is lost while it touches another, or is out of focus
_COASTING = 5  # frames for which a lost cell is thought to keep its course
_REACH_GROWTH = 0.2  # for each of those
_DISCOUNT_WHEN_LOST = 0.3  # of two cells that fit a sighting, the one that was just seen gets it
_VELOCITY_MEMORY = 0.7  # a swimming head wobbles about its course


def follow(positions: Array, moments: Array, length: float, size: Array) -> Array:
    """For each sighting, the index of its cell's first one. `moments` number their frames in time order.

    `length` is a typical cell's, and `size` the field's width and height.
    """
    order = np.argsort(moments, kind="stable")
    frames = np.split(order, np.flatnonzero(np.diff(moments[order])) + 1)
    spacing = np.sqrt(size.prod() * len(frames) / len(positions))
    reach = np.clip(_REACH_IN_SPACINGS * spacing, *np.multiply(length, _REACH_IN_LENGTHS))

    firsts, velocities = np.arange(len(positions)), np.zeros(positions.shape)
    latest = np.empty(0, int)  # the last sighting of each cell that may still turn up
    for new in frames:
        steps = moments[new[0]] - moments[latest]
        coasted = np.minimum(steps - 1, _COASTING)
        expected = positions[latest] + velocities[latest] * (1 + coasted[:, None])
        # One that has swum out must not be taken for the next that swims in.
        is_out = (coasted > 0) & ((expected < 0) | (expected >= size)).any(axis=1)
        kept = ~is_out & (steps <= _LONGEST_GAP + 1)
        latest, steps, coasted, expected = latest[kept], steps[kept], coasted[kept], expected[kept]
        partners = cheapest_pairs(
            expected,
            positions[new],
            reach * (1 + _REACH_GROWTH * coasted),
            miss_costs=1 - _DISCOUNT_WHEN_LOST * coasted / _COASTING,
            power=2,
        )
        found = partners >= 0
        before, after = latest[found], new[partners[found]]
        moves = (positions[after] - positions[before]) / steps[found, None]
        velocities[after] = moves + _VELOCITY_MEMORY * (velocities[before] - moves)
        firsts[after] = firsts[before]
        latest = np.concatenate([latest[~found], new])
    return firsts
