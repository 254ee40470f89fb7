"""A varied selection, for the time before there are labels to go by."""

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.scaling import Scaler
from lvqscope.ui.page.refitter import PICTURES


def unlikeness(features: Features) -> Array:
    """The distances between a few thousand objects, with each component given the same say."""
    layout = JoinedColumns.of(features, PICTURES)
    joined = layout.joined(features, slice(None))
    weights = np.repeat(1 / np.sqrt(layout.widths * len(layout.widths)), layout.widths).astype(np.float32)
    points = Scaler.fit(joined).transform(joined) * weights
    return squared_euclidean(points, points)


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
