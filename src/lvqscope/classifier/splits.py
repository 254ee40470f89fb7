"""Subsets of the training objects."""

import numpy as np

from lvqscope.arrays import Array


def spread_sample(codes: Array, count: int, rng: np.random.Generator) -> Array:
    """At most `count` random rows, ascending. A class gives rows by the root of its size, so none is missed."""
    sizes = np.bincount(codes)
    order = rng.permutation(len(codes))
    order = order[np.argsort(codes[order], kind="stable")]
    place_in_class = np.arange(len(codes)) - (np.cumsum(sizes) - sizes)[codes[order]]
    return np.sort(order[np.argsort(place_in_class / np.sqrt(sizes)[codes[order]], kind="stable")[:count]])


def class_is_taught(codes: Array, folds: Array) -> Array:
    """For each object, whether its class also occurs outside its fold."""
    cells = folds * (codes.max() + 1) + codes
    return np.bincount(codes)[codes] > np.bincount(cells)[cells]
