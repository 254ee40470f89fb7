"""Choose the weight of each component, and the smoothness of the map, by held-out answers."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotri

from lvqscope.core.arrays import Array
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.kernel.kernel_map import similarity
from lvqscope.models.optimiser import most_probable
from lvqscope.models.probabilities import cross_entropy
from lvqscope.models.splits import class_is_taught, deal_groups, spread_sample

_OBJECTS = 700
_FOLDS = 10
_EVALUATIONS = 12
_START_RIDGE = 0.02
_START_INVERSE_TEMPERATURE = 6.0
_LOG_SPREAD = 1.2
LEAST_RIDGE = 1e-3


@dataclass(frozen=True)
class Kernel:
    column_weights: Array
    ridge: float
    inverse_temperature: float
    """The factor that turns the class coordinates into log probabilities."""


def choose_kernel(scaled: Array, parts: list[slice], codes: Array, groups: Array, seed: int) -> Kernel:
    """One weight for each of the `parts`, and the ridge, from a few hundred objects at most."""
    rows = spread_sample(codes, _OBJECTS, np.random.default_rng(seed))
    folds = deal_groups(codes[rows], groups[rows], _FOLDS, seed)
    rows, folds = rows[np.argsort(folds, kind="stable")], np.sort(folds)
    points = scaled[rows].astype(np.float64)  # exact distances keep the kernel positive definite
    # A part's mean distance becomes one, so that its weight does not depend on its number of columns.
    varying = np.array([points[:, part].var(axis=0).sum() for part in parts])
    units = 2 * np.maximum(varying, 1)
    distances = np.array([squared_euclidean(points[:, part], points[:, part]) for part in parts], np.float32)
    distances /= units[:, None, None]

    shares = np.sqrt(units) / np.sqrt(units).sum()
    logs = np.log([*shares, _START_RIDGE, _START_INVERSE_TEMPERATURE])
    if folds.any():  # else one group holds all of these objects
        cost = HeldOutCost(distances, codes[rows], folds)
        logs = most_probable(cost, logs, np.full(len(logs), _LOG_SPREAD), _EVALUATIONS)
    *weights, ridge, inverse_temperature = np.exp(logs)
    per_column = np.repeat(np.sqrt(weights / units), [part.stop - part.start for part in parts])
    return Kernel(per_column.astype(np.float32), float(ridge) + LEAST_RIDGE, float(inverse_temperature))


class HeldOutCost:
    """The cross-entropy of kernel ridge regression on held-out folds, from one matrix inverse.

    With G the inverse of the kernel matrix plus the ridge, and A = G·targets, leaving out the rows B leaves
    them the residuals G[B, B]⁻¹·A[B]. The parameters are the logarithms of the parts' weights, the ridge and
    the inverse temperature. `folds` must be ascending.
    """

    def __init__(self, distances: Array, codes: Array, folds: Array) -> None:
        self.distances = distances.reshape(len(distances), -1)
        self.codes = codes
        self.priors = np.bincount(codes) / len(codes)
        self.counted = class_is_taught(codes, folds).astype(float)
        self.blocks = [
            slice(*ends) for ends in pairwise([0, *np.flatnonzero(np.diff(folds)) + 1, len(folds)])
        ]

    def __call__(self, logs: Array) -> tuple[float, Array]:
        weights, (ridge, inverse_temperature) = (
            np.exp(logs[:-2]).astype(self.distances.dtype),
            np.exp(logs[-2:]),
        )
        kernel = similarity(weights @ self.distances).reshape(len(self.codes), -1)
        inverse = _inverse(kernel, ridge + LEAST_RIDGE)
        truth = np.eye(len(self.priors))[self.codes]
        solution = inverse @ (truth - self.priors)
        block_inverses = [np.linalg.inv(inverse[block, block]) for block in self.blocks]
        residuals = [own @ solution[block] for own, block in zip(block_inverses, self.blocks, strict=True)]
        scores = inverse_temperature * (truth - np.vstack(residuals))
        value, slope = cross_entropy(scores, self.codes, self.counted)

        # The gradient in the kernel's entries has low rank. An entry k has the slope −k³ in its distance.
        left, right = [], []
        for block, own, residual in zip(self.blocks, block_inverses, residuals, strict=True):
            left.append(inverse[:, block] @ (own @ slope[block]))
            right.append(solution - inverse[:, block] @ residual)
        by_entry = inverse_temperature.astype(kernel.dtype) * np.hstack(left, dtype=kernel.dtype)
        by_entry = by_entry @ np.hstack(right, dtype=kernel.dtype).T
        by_weight = -weights * (self.distances @ (by_entry * kernel * kernel * kernel).ravel())
        return value, np.array([*by_weight, ridge * np.trace(by_entry), np.vdot(slope, scores)])


def _inverse(kernel: Array, ridge: float) -> Array:
    matrix = kernel.astype(np.float64, order="F")
    matrix[np.diag_indices_from(matrix)] += ridge
    upper = dpotri(dpotrf(matrix, overwrite_a=True)[0], overwrite_c=True)[0]
    inverse = upper + upper.T
    inverse[np.diag_indices_from(inverse)] /= 2
    return inverse
