"""Prototypes in the space of the scaled columns, and the metric that objects are compared with them in."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.distances import nearest_of_each_class, squared_euclidean
from lvqscope.models.splits import blocks

_LEAST_DISTANCE = 1e-6


@dataclass(frozen=True)
class PrototypeSet:
    """The distance from x to a prototype w of class c is ‖Ω_c (x − w)‖².

    Ω_c multiplies by the `column_weights`, projects onto the `axes`, turns the leading coordinates by the
    class's matrix in `local_metrics`, and scales all by the root of its `class_factors`.
    """

    positions: Array
    codes: Array
    """Ascending, with every class present."""
    column_weights: Array
    axes: Array
    """(columns, axes). With no axes, the weighted columns are the coordinates."""
    local_metrics: Array
    """(classes, m, m), for the first m coordinates."""
    class_factors: Array

    @classmethod
    def euclidean(cls, positions: Array, codes: Array, column_weights: Array) -> Self:
        classes, columns = codes[-1] + 1, positions.shape[1]
        return cls(
            positions.astype(np.float32),
            codes,
            column_weights.astype(np.float32),
            np.empty((columns, 0), np.float32),
            np.empty((classes, 0, 0), np.float32),
            np.ones(classes),
        )

    def nearest(self, scaled: Array) -> tuple[Array, Array]:
        """The distance to each class's nearest prototype, and which that is."""
        distances = np.vstack([self._distances(scaled[rows]) for rows in blocks(len(scaled))])
        nearest = nearest_of_each_class(distances, self.codes)
        return np.take_along_axis(distances, nearest, axis=1), nearest

    def half_slopes(self, scaled: Array, prototypes: Array) -> Array:
        """Ω_cᵀ Ω_c (x − w) for each row and its prototype: half their distance's slope in each column."""
        gaps, codes = self._projected(scaled) - self._centres[prototypes], self.codes[prototypes]
        local = self.local_metrics.shape[1]
        for code, matrix in enumerate(self.local_metrics):
            gaps[codes == code, :local] = gaps[codes == code, :local] @ matrix @ matrix.T
        gaps *= self.class_factors[codes, None]
        return (gaps @ self.axes.T if self.axes.size else gaps) * self.column_weights

    def only(self, kept: Array) -> Self:
        return replace(self, positions=self.positions[kept], codes=self.codes[kept])

    @cached_property
    def _centres(self) -> Array:
        return self._projected(self.positions)

    def _projected(self, scaled: Array) -> Array:
        weighted = scaled * self.column_weights
        return weighted @ self.axes if self.axes.size else weighted

    def _distances(self, scaled: Array) -> Array:
        points, centres, local = self._projected(scaled), self._centres, self.local_metrics.shape[1]
        distances = squared_euclidean(points[:, local:], centres[:, local:])
        for code, matrix in enumerate(self.local_metrics if local else ()):
            own = self.codes == code
            distances[:, own] += squared_euclidean(points[:, :local] @ matrix, centres[own, :local] @ matrix)
        return np.maximum(distances * self.class_factors[self.codes], _LEAST_DISTANCE)
