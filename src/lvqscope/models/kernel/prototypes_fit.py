"""Train the prototypes on a softmax cost over each class's nearest one."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array, dense
from lvqscope.models.distances import nearest_of_each_class, squared_euclidean
from lvqscope.models.initialisation import class_clusters, group_means
from lvqscope.models.kernel.prototypes import Prototypes
from lvqscope.models.optimiser import most_probable
from lvqscope.models.probabilities import cross_entropy

_OBJECTS_PER_PROTOTYPE = 8
_APPEARANCE_WEIGHT = 0.7
_LEAST_REACH = 0.2
# How far the biases and positions are expected to move, in units of log probability and its root.
_BIAS_SPREAD = 0.2
_POSITION_SPREAD = 0.1
_EVALUATIONS = 12


@dataclass(frozen=True)
class PrototypeFitter:
    """Fits prototypes to held-out coordinates, which lie where those of new objects will.

    `coordinates` has one column for each class, and then those for appearance.
    """

    coordinates: Array
    codes: Array
    weights: Array
    inverse_temperature: float
    per_class: int
    rng: np.random.Generator

    def fit(self, rows: Array) -> Prototypes:
        start = self._start(rows)
        stretch, classes = np.sqrt(start.axis_weights), len(start.biases)
        cost = PrototypeCost(
            self.coordinates[rows] * stretch, self.codes[rows], self.weights[rows], start.codes
        )
        spread = np.repeat([_BIAS_SPREAD, _POSITION_SPREAD], [classes, start.positions.size])
        best = most_probable(cost, np.append(start.biases, start.positions * stretch), spread, _EVALUATIONS)
        biases, positions = best[:classes], best[classes:].reshape(start.positions.shape) / stretch
        return Prototypes(positions, start.codes, start.axis_weights, biases - biases.min())

    def _start(self, rows: Array) -> Prototypes:
        """One prototype for each cluster of appearance, answering at first as the class coordinates do."""
        classes = self.codes.max() + 1
        codes, (scores, appearance) = self.codes[rows], np.hsplit(self.coordinates[rows], [classes])
        sizes = np.bincount(codes, minlength=classes)
        counts = np.clip(sizes // _OBJECTS_PER_PROTOTYPE, 1, self.per_class)
        owners = np.repeat(np.arange(classes), counts)
        clusters = class_clusters(appearance, dense(codes), counts[sizes > 0], self.rng)
        looks = np.zeros((len(owners), appearance.shape[1]))
        looks[sizes[owners] > 0] = group_means(appearance, clusters)

        # Objects get only a part of the way from the mean to their class's unit vector, and so do prototypes.
        priors = sizes / len(codes)
        ways = np.eye(classes) - priors
        weighted = ways[codes] * self.weights[rows, None]
        reach = (np.vdot(weighted, scores - priors) + 1) / (np.vdot(weighted, ways[codes]) + 1)
        reach = np.clip(reach, _LEAST_REACH, 1)
        centres, weight = priors + reach * ways, self.inverse_temperature / (2 * reach)
        return Prototypes(
            positions=np.hstack([centres[owners], looks]),
            codes=owners,
            axis_weights=np.repeat([weight, _APPEARANCE_WEIGHT], [classes, appearance.shape[1]]),
            biases=-weight * np.square(centres).sum(axis=1),
        )


@dataclass(frozen=True)
class PrototypeCost:
    """The cross-entropy and its gradient. The parameters are the biases, and then the positions."""

    points: Array
    codes: Array
    weights: Array
    owners: Array

    def __call__(self, parameters: Array) -> tuple[float, Array]:
        biases, positions = np.split(parameters, [self.owners[-1] + 1])
        positions = positions.reshape(len(self.owners), -1)
        distances = squared_euclidean(self.points, positions)
        nearest = nearest_of_each_class(distances, self.owners)
        scores = -np.take_along_axis(distances, nearest, axis=1) - biases
        value, slope = cross_entropy(scores, self.codes, self.weights)
        pulls = np.zeros_like(distances)
        np.put_along_axis(pulls, nearest, slope, axis=1)
        by_position = 2 * (pulls.T @ self.points - pulls.sum(axis=0)[:, None] * positions)
        return value, np.append(-slope.sum(axis=0), by_position)
