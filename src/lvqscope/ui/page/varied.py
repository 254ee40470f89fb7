"""A varied selection, for the time before there are labels to go by."""

import numpy as np

from lvqscope.core.arrays import Array


def representatives(distances: Array, eligible: Array, count: int) -> Array:
    """Up to `count` of the eligible objects, each the one that brings all objects nearest to a chosen one.

    This is greedy facility location. It visits every cluster, the large ones first, and unlike picking the
    farthest object it is not drawn to lone specks of debris.
    """
    nearest = distances.max(axis=0)
    left = eligible.copy()
    chosen = []
    for _ in range(min(count, left.sum())):
        best = np.where(left, np.minimum(distances, nearest).sum(axis=1), np.inf).argmin()
        nearest = np.minimum(nearest, distances[best])
        left[best] = False
        chosen.append(best)
    return np.array(chosen, dtype=int)
