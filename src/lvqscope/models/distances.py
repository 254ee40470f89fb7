"""Distances between all rows of one matrix and all rows of another."""

import numpy as np

from lvqscope.arrays import Array


def squared_euclidean(X: Array, prototypes: Array) -> Array:
    """Sum of (x - w)². Computed from products, so both should lie around zero."""
    distances = X @ (-2 * prototypes.T)
    distances += np.einsum("ij,ij->i", X, X)[:, None]
    distances += np.einsum("ij,ij->i", prototypes, prototypes)
    return np.maximum(distances, 0, out=distances)
