"""Subsets of the training objects."""

import numpy as np

from lvqscope.arrays import Array, dense

_BLOCK = 2000
_CORRELATION_IN_GROUP = 0.3


def spread_sample(codes: Array, count: int, rng: np.random.Generator) -> Array:
    """At most `count` random rows, ascending. Each class gives rows by the root of its size."""
    sizes = np.bincount(codes)
    order = rng.permutation(len(codes))
    order = order[np.argsort(codes[order], kind="stable")]
    place_in_class = np.arange(len(codes)) - (np.cumsum(sizes) - sizes)[codes[order]]
    return np.sort(order[np.argsort(place_in_class / np.sqrt(sizes)[codes[order]], kind="stable")[:count]])


def class_is_taught(codes: Array, folds: Array) -> Array:
    """For each object, whether its class also occurs outside its fold."""
    cells = folds * (codes.max() + 1) + codes
    return np.bincount(codes)[codes] > np.bincount(cells)[cells]


def blocks(count: int) -> list[slice]:
    """Runs of rows short enough to keep temporary matrices small. No rows make one empty run."""
    return [slice(start, start + _BLOCK) for start in range(0, max(count, 1), _BLOCK)]


def independent_shares(codes: Array, groups: Array) -> Array:
    """How much of an independent example each object is. Those of one class and group are alike."""
    cells = dense(dense(groups) * (codes.max() + 1) + codes)
    return 1 / (1 + _CORRELATION_IN_GROUP * (np.bincount(cells)[cells] - 1))
