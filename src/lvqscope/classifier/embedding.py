"""The learned map into the space where the prototypes lie."""

from dataclasses import dataclass

import numpy as np

from lvqscope.arrays import Array
from lvqscope.models.distances import squared_euclidean


@dataclass(frozen=True)
class Embedding:
    """A smooth map from scaled columns to one coordinate for each class, and a few for appearance.

    The columns are weighted and compared with some training objects, the landmarks, by a Gaussian kernel.
    These similarities are combined so that an object of class c lands near the c-th unit vector. The
    appearance coordinates are linear, and tell the forms within a class apart.
    """

    column_weights: Array
    landmarks: Array
    """Already weighted."""
    coefficients: Array
    offsets: Array
    appearance_axes: Array

    def __call__(self, scaled: Array) -> tuple[Array, Array]:
        """The coordinates, and the squared distance to the nearest landmark."""
        points = scaled * self.column_weights
        distances = squared_euclidean(points, self.landmarks)
        scores = gaussian(distances) @ self.coefficients + self.offsets
        return np.hstack([scores, scaled @ self.appearance_axes]), distances.min(axis=1)


def gaussian(distances: Array) -> Array:
    # Cut off, because denormal numbers slow every later product a hundredfold.
    return np.exp(-np.minimum(distances, 30))
