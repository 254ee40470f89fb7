"""Prototypes, and the distances to them."""

from dataclasses import dataclass, replace

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.distances import nearest_of_each_class, squared_euclidean


@dataclass(frozen=True)
class Prototypes:
    """Points in the learned space. A difference of one in distance is a factor of e in probability."""

    positions: Array
    codes: Array
    """Ascending, with every class present."""
    axis_weights: Array
    biases: Array
    """Added to the distance to each class. A rarer class has a larger one; the least is zero."""

    def nearest(self, coordinates: Array) -> tuple[Array, Array]:
        """The distance to each class's nearest prototype, and which that is."""
        stretch = np.sqrt(self.axis_weights)
        distances = squared_euclidean(coordinates * stretch, self.positions * stretch)
        nearest = nearest_of_each_class(distances, self.codes)
        return np.take_along_axis(distances, nearest, axis=1) + self.biases, nearest

    def calibrated(self, factor: float, shifts: Array) -> "Prototypes":
        """With every distance multiplied by `factor`, and then each class's shift added."""
        biases = factor * self.biases + shifts
        return replace(self, axis_weights=factor * self.axis_weights, biases=biases - biases.min())

    def without_idle(self, coordinates: Array, codes: Array) -> "Prototypes":
        """Only the prototypes that stand for one of these objects: the nearest of its class to it."""
        busy = np.unique(self.nearest(coordinates)[1][np.arange(len(codes)), codes])
        return replace(self, positions=self.positions[busy], codes=self.codes[busy])
