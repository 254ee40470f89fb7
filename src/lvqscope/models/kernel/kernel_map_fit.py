"""Learn the map into the prototypes' space, by kernel ridge regression on the classes."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.kernel.kernel_choice import Kernel
from lvqscope.models.kernel.kernel_map import KernelMap, similarity
from lvqscope.models.principal_axes import principal_axes
from lvqscope.models.splits import blocks, spread_sample

_PILOT_OBJECTS = 800
_SLOPE_OBJECTS = 200
_LANDMARKS = (1200, 2400)  # a sixth of the objects, within these bounds
_JITTER = 1e-3  # keeps identical landmarks solvable
_APPEARANCE_AXES = 8
_TINY = 1e-30


@dataclass(frozen=True)
class KernelMapFitter:
    """Fits maps to chosen rows of one matrix, which it never copies whole."""

    scaled: Array
    codes: Array
    kernel: Kernel
    rng: np.random.Generator

    def fit(self, rows: Array) -> tuple[KernelMap, Array]:
        """The map for these rows, and those of them that are its landmarks.

        A pilot map, fitted to some of the rows, shows which columns matter and which objects are hard.
        """
        start = self.kernel.column_weights
        some = self._by_class(rows[spread_sample(self.codes[rows], _PILOT_OBJECTS, self.rng)])
        pilot = self._regression(some, some, start)
        # A slope grows with the square of its column's weight, which must not count twice. The root goes
        # half of the way to weights in proportion to the slopes: the whole way fits noise.
        slopes = np.sqrt(self._squared_slopes(pilot, some)) / start**2
        weights = start * np.sqrt(slopes + _TINY)
        weights *= np.linalg.norm(start) / np.linalg.norm(weights)

        count = np.clip(len(self.codes) // 6, *_LANDMARKS)
        landmarks = self._by_class(rows if len(rows) <= count else self._hard_rows(rows, some, pilot, count))
        return self._regression(rows, landmarks, weights.astype(np.float32)), landmarks

    def relevances(self, kernel_map: KernelMap) -> Array:
        """Each column's share in the mean metric that the map induces, like the diagonal of GMLVQ's ΩᵀΩ."""
        slopes = self._squared_slopes(kernel_map, np.arange(len(self.codes))) + _TINY
        return slopes / slopes.sum()

    def appearance_axes(self) -> Array:
        """The leading principal axes of the weighted columns, for coordinates whose variances sum to one."""
        weights = self.kernel.column_weights
        points = self.scaled[self.rng.permutation(len(self.codes))[:_PILOT_OBJECTS]] * weights
        axes = principal_axes(points, _APPEARANCE_AXES, self.rng)
        return weights[:, None] * axes / (np.sqrt((points @ axes).var(axis=0).sum()) or 1)

    def _by_class(self, rows: Array) -> Array:
        return rows[np.argsort(self.codes[rows], kind="stable")]

    def _targets(self, rows: Array) -> Array:
        return np.eye(self.codes.max() + 1)[self.codes[rows]]

    def _squared_slopes(self, kernel_map: KernelMap, rows: Array) -> Array:
        return kernel_map.squared_slopes(self.scaled[self.rng.permutation(rows)[:_SLOPE_OBJECTS]])

    def _hard_rows(self, rows: Array, seen: Array, pilot: KernelMap, count: int) -> Array:
        """Rows drawn in proportion to the pilot's squared errors, so landmarks gather at class borders."""
        unseen = np.setdiff1d(rows, seen)
        answers = np.vstack([pilot(self.scaled[unseen[block]])[0] for block in blocks(len(unseen))])
        # The pilot fits its own rows well, but their coefficients grow with the errors it would have made.
        errors = [
            np.square(part).sum(axis=1) for part in (answers - self._targets(unseen), pilot.coefficients)
        ]
        chances = np.concatenate([part / (part.mean() + _TINY) for part in errors]) + 1e-3
        candidates = np.concatenate([unseen, seen])
        order = np.argsort(self.rng.exponential(size=len(chances)) / chances)
        first_of_class = np.unique(self.codes[candidates[order]], return_index=True)[1]
        return candidates[order[np.union1d(np.arange(count), first_of_class)]]

    def _regression(self, rows: Array, landmark_rows: Array, weights: Array) -> KernelMap:
        landmarks = self.scaled[landmark_rows] * weights
        priors = self._targets(rows).mean(axis=0)
        matrix = similarity(squared_euclidean(landmarks, landmarks)).astype(np.float64)
        if len(landmark_rows) == len(rows):
            matrix[np.diag_indices_from(matrix)] += self.kernel.ridge
            wanted = self._targets(landmark_rows) - priors
        else:
            # Nyström's normal equations, summed by block so that memory does not grow with the rows.
            matrix[np.diag_indices_from(matrix)] += _JITTER
            matrix *= self.kernel.ridge
            wanted = np.zeros((len(landmarks), len(priors)))
            for block in blocks(len(rows)):
                near = similarity(squared_euclidean(self.scaled[rows[block]] * weights, landmarks))
                near = near.astype(np.float64)
                matrix += near.T @ near
                wanted += near.T @ (self._targets(rows[block]) - priors)
        coefficients = np.linalg.solve(matrix, wanted).astype(np.float32)
        return KernelMap(
            weights, landmarks, self.codes[landmark_rows], coefficients, priors.astype(np.float32)
        )
