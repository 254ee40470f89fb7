"""Distances between all rows of one matrix and all rows of another."""

import numpy as np

from lvqscope.core.arrays import Array

LEAST_COSINE = 1e-4
"""Vectors with nothing in common would be infinitely far apart by the Cauchy-Schwarz divergence."""


def squared_euclidean(X: Array, prototypes: Array) -> Array:
    """Sum of (x - w)². Computed from products, so both should lie around zero."""
    distances = X @ (-2 * prototypes.T)
    distances += np.einsum("ij,ij->i", X, X)[:, None]
    distances += np.einsum("ij,ij->i", prototypes, prototypes)
    return np.maximum(distances, 0, out=distances)


def cauchy_schwarz(X: Array, prototypes: Array) -> Array:
    """½ log(Σx² Σw²) - log Σxw, which is -log of the cosine, for values that are not negative."""
    cosines = unit_rows(X) @ unit_rows(prototypes).T
    return -np.log(np.clip(cosines, LEAST_COSINE, 1))


def unit_rows(X: Array) -> Array:
    """Rows that are not negative, at length one. A row of zeros favours nothing, so it becomes uniform."""
    largest = X.max(axis=1, keepdims=True)
    scaled = np.divide(X, largest, out=np.ones(X.shape), where=largest > 0)
    return scaled / np.linalg.norm(scaled, axis=1, keepdims=True)


def nearest_of_each_class(distances: Array, codes: Array) -> Array:
    """(objects, classes) columns of `distances`, whose classes are the ascending `codes`."""
    counts = np.bincount(codes)
    starts = np.cumsum(counts) - counts
    nearest, least = np.tile(starts, (len(distances), 1)), distances[:, starts]
    for place in range(1, counts.max()):
        columns = starts + np.minimum(place, counts - 1)
        nearest = np.where(distances[:, columns] < least, columns, nearest)
        least = np.minimum(least, distances[:, columns])
    return nearest
