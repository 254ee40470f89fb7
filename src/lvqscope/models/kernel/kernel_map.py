"""The learned map into the space where the prototypes lie."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.distances import squared_euclidean


@dataclass(frozen=True)
class KernelMap:
    """A smooth map from scaled columns to one coordinate for each class.

    The columns are weighted, and compared with some training objects, the landmarks. The similarities are
    combined so that an object of class c lands near the c-th unit vector.
    """

    column_weights: Array
    landmarks: Array
    """Already weighted."""
    landmark_codes: Array
    """Ascending."""
    coefficients: Array
    offsets: Array

    def __call__(self, scaled: Array) -> tuple[Array, Array]:
        """The coordinates, and the squared distance to each class's nearest landmark."""
        distances = squared_euclidean(scaled * self.column_weights, self.landmarks)
        present, starts = np.unique(self.landmark_codes, return_index=True)
        nearest = np.minimum.reduceat(distances, starts, axis=1)
        # A class that an inner fold lacks has no landmarks, so the nearest of any class stands in.
        gaps = np.repeat(nearest.min(axis=1, keepdims=True), len(self.offsets), axis=1)
        gaps[:, present] = nearest
        return similarity(distances) @ self.coefficients + self.offsets, gaps

    def pulls(self, scaled: Array, answers: Array, rivals: Array) -> Array:
        """(objects, landmarks): what each landmark adds to the lead of one class's coordinate over another's.

        Similarities are counted above the object's mean one, since the part that all share singles out none.
        """
        near = similarity(squared_euclidean(scaled * self.column_weights, self.landmarks))
        near = np.maximum(near - near.mean(axis=1, keepdims=True), 0)
        return near * (self.coefficients.T[answers] - self.coefficients.T[rivals])

    def squared_slopes(self, scaled: Array) -> Array:
        """The squared derivative of the map in each scaled column, as a mean over these objects."""
        points = scaled * self.column_weights
        steepness = similarity(squared_euclidean(points, self.landmarks)) ** 3
        total = np.zeros(points.shape[1])
        for coefficients in self.coefficients.T:
            pulls = steepness * coefficients
            slopes = pulls @ self.landmarks - pulls.sum(axis=1, keepdims=True) * points
            total += np.square(2 * slopes).mean(axis=0)
        return total * self.column_weights**2


def similarity(squared_distances: Array) -> Array:
    """The inverse multiquadric kernel, 1/√(1 + 2d). Its long tail forgives a poorly chosen width."""
    values = 2 * squared_distances
    values += 1
    return np.reciprocal(np.sqrt(values, out=values), out=values)
