"""Choices that go by how alike objects are: a varied start, and doubts that many objects share."""

import numpy as np
from scipy.linalg import solve

from lvqscope.arrays import Array, Features
from lvqscope.classifier.inputs import Layout
from lvqscope.classifier.scaling import Scaler
from lvqscope.labelling.learner import PICTURES
from lvqscope.models.distances import squared_euclidean

_LABEL_NOISE = 0.05


class Likeness:
    """Squared distances that need no labels. Each component has the same say, and they average about two."""

    def __init__(self, sample: Features) -> None:
        self._layout = layout = Layout.of(sample, PICTURES)
        self._scaler = Scaler.fit(layout.joined(sample, slice(None)))
        self._weights = np.repeat(1 / np.sqrt(layout.widths * len(layout.widths)), layout.widths).astype(
            np.float32
        )

    def distances(self, features: Features) -> Array:
        """Between all pairs, so for a few thousand objects at most."""
        points = self._scaler.transform(self._layout.joined(features, slice(None))) * self._weights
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


def most_telling(distances: Array, doubts: Array, count: int) -> Array:
    """Up to `count` doubtful objects, each the one whose label would settle most doubt among them all.

    `distances` holds the doubtful objects first, then labelled ones. In a Gaussian process, a label lowers
    another object's variance by their squared covariance over its own variance, whatever the label turns out
    to be. So an odd one out comes late, and so does the twin of an object that is labelled or chosen.
    """
    size = len(doubts)
    kernel = np.exp(-distances.astype(float) / 2)
    cross, known = kernel[size:, :size], kernel[size:, size:]
    known[np.diag_indices_from(known)] += _LABEL_NOISE
    covariance = kernel[:size, :size] - cross.T @ solve(known, cross, assume_a="pos")
    chosen: list[int] = []
    for _ in range(min(count, size)):
        variance = covariance.diagonal() + _LABEL_NOISE
        worth = doubts * (covariance**2 @ doubts) / variance
        worth[chosen] = -np.inf
        best = int(worth.argmax())
        covariance -= np.outer(covariance[best], covariance[best] / variance[best])
        chosen.append(best)
    return np.array(chosen, dtype=int)
