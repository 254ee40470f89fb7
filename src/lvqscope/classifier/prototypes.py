"""Prototypes, and the distances to them."""

from dataclasses import dataclass

import numpy as np

from lvqscope.arrays import Array
from lvqscope.models.distances import squared_euclidean


@dataclass(frozen=True)
class Prototypes:
    """Points of the embedding. A difference of one in distance is a factor of e in probability."""

    positions: Array
    codes: Array
    """Ascending, with every class present."""
    axis_weights: Array
    handicaps: Array
    """Added to the distance to each class: larger for a rarer class, and zero for one of them."""

    def nearest(self, coordinates: Array) -> tuple[Array, Array]:
        """The distance to each class's nearest prototype, and which that is."""
        stretch = np.sqrt(self.axis_weights)
        distances = squared_euclidean(coordinates * stretch, self.positions * stretch)
        members = [np.flatnonzero(self.codes == code) for code in range(len(self.handicaps))]
        nearest = np.stack([own[distances[:, own].argmin(axis=1)] for own in members], axis=1)
        return np.take_along_axis(distances, nearest, axis=1) + self.handicaps, nearest
