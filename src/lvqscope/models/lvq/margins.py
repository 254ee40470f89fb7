"""From the distances to each class to scores, and how sharp a softmax of those should be."""

import math
from bisect import bisect_left
from functools import cache

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel

_INVERSE_TEMPERATURES = np.geomspace(0.5, 200, 32).tolist()
_TINY = float(np.finfo(float).tiny)


@kernel
def relative_margins(class_distances: Array) -> Array:
    """(rival - own) / (rival + own) for each class, where the rival is the nearest other class."""
    margins = np.empty_like(class_distances)
    for row in range(len(margins)):
        nearest = second = np.inf
        for own in class_distances[row]:
            nearest, second = min(nearest, own), min(second, max(nearest, own))
        for code, own in enumerate(class_distances[row]):
            rival = second if own == nearest else nearest
            margins[row, code] = (rival - own) / max(rival + own, _TINY)
    return margins


def inverse_temperature(margins: Array, codes: Array) -> float:
    """The factor on the margins under which their softmax has the least cross-entropy."""
    # That loss is convex, so the best value of the grid is the first that beats the next.
    grid = _INVERSE_TEMPERATURES
    loss = cache(lambda place: _cross_entropy(margins, codes, grid[place]))
    return float(
        grid[bisect_left(range(len(grid) - 1), True, key=lambda place: loss(place) <= loss(place + 1))]
    )


@kernel
def _cross_entropy(margins: Array, codes: Array, factor: float) -> float:
    # Targets just short of certainty keep the inverse temperature finite on separable data.
    count, classes = margins.shape
    doubt, loss = 1 / (count + 1), 0.0
    for row in range(count):
        total = 0.0
        for code in range(classes):
            total += math.exp(factor * margins[row, code])  # margins are too small to overflow
            loss -= doubt / classes * factor * margins[row, code]
        loss += math.log(total) - (1 - doubt) * factor * margins[row, codes[row]]
    return loss
