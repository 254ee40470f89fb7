"""The base classifier of the HLVQ paper: a tree of linear discriminants.

Classes that look alike are joined first, and each fork has a discriminant of its own, estimated from the
classes below it alone. An object's probability for a class is the product along the way to it.
"""

from dataclasses import dataclass
from functools import reduce
from typing import Self

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.linalg import solve

from lvqscope.core.arrays import Array

_LEAST_SHRINKAGE = 1e-3


@dataclass(frozen=True)
class _Fork:
    classes: Array
    left: Array
    """Which of `classes` lie on the left branch."""
    weights: Array
    offsets: Array


class HierarchicalDiscriminant:
    """Fit on scaled features and class codes below `class_count`; absent classes get probability zero."""

    def __init__(self, class_count: int) -> None:
        self.class_count = class_count

    def fit(self, features: Array, codes: Array) -> Self:
        self.present_, codes, counts = np.unique(codes, return_inverse=True, return_counts=True)
        means = np.stack([features[codes == code].mean(axis=0, dtype=float) for code in range(len(counts))])
        # Each branch: its classes and their summed scatter.
        branches = {}
        for code, mean in enumerate(means):
            residuals = features[codes == code] - mean.astype(features.dtype)
            branches[code] = (np.array([code]), residuals.T @ residuals)

        self.forks_: list[_Fork] = []
        joins = _joins(means, reduce(np.add, (scatter for _, scatter in branches.values())), counts)
        for node, (first, second) in enumerate(joins, start=len(counts)):
            (left, left_scatter), (right, right_scatter) = branches.pop(first), branches.pop(second)
            classes, scatter = np.concatenate([left, right]), left_scatter + right_scatter
            weights = _discriminant(means[classes], scatter, counts[classes])
            offsets = np.log(counts[classes]) - 0.5 * np.einsum("cd,dc->c", means[classes], weights)
            self.forks_.append(_Fork(classes, np.isin(classes, left), weights, offsets))
            branches[node] = (classes, scatter)
        return self

    def predict_log_proba(self, features: Array) -> Array:
        paths = np.zeros((len(features), len(self.present_)))
        for fork in self.forks_:
            scores = features @ fork.weights + fork.offsets
            left = np.logaddexp.reduce(scores[:, fork.left], axis=1, keepdims=True)
            right = np.logaddexp.reduce(scores[:, ~fork.left], axis=1, keepdims=True)
            paths[:, fork.classes] += np.where(fork.left, left, right) - np.logaddexp(left, right)
        everything = np.full((len(features), self.class_count), -np.inf)
        everything[:, self.present_] = paths
        return everything


def _joins(means: Array, scatter: Array, counts: Array) -> Array:
    """Ward's tree over the class means, with distances measured in within-class deviations."""
    if len(means) <= 2:
        return np.array([[0, 1]])[: len(means) - 1]
    products = means @ _discriminant(means, scatter, counts)
    first, second = np.triu_indices(len(means), 1)
    squared = products[first, first] + products[second, second] - 2 * products[first, second]
    return linkage(np.sqrt(np.maximum(squared, 0)), "ward")[:, :2].astype(int)


def _discriminant(means: Array, scatter: Array, counts: Array) -> Array:
    """Σ⁻¹μ for each class, with Σ the pooled covariance after oracle-approximating shrinkage.

    scikit-learn's `oas` starts from the rows, which every fork would read again. Scatters only need adding.
    """
    size, freedom = len(scatter), max(counts.sum() - len(counts), 1)
    covariance = scatter.astype(float) / freedom
    level, energy = np.trace(covariance) / size, np.mean(covariance**2)
    spread = (freedom + 1) * (energy - level**2 / size)
    shrinkage = np.clip((energy + level**2) / spread, _LEAST_SHRINKAGE, 1) if spread > 0 else 1.0
    covariance *= 1 - shrinkage
    covariance[np.diag_indices(size)] += shrinkage * (level or 1.0)
    return solve(covariance, means.T, assume_a="pos", check_finite=False)
