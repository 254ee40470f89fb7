"""How alike objects look, whatever their classes."""

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.features.catalogue import PICTURES
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.principal_axes import principal_axes
from lvqscope.models.scaling import Scaler

_SKETCH_COLUMNS = 24


class Looks:
    """Turns features into points between which each component has the same say."""

    def __init__(self, examples: Features, seed: int) -> None:
        self._layout = JoinedColumns.of(examples, PICTURES)
        widths = self._layout.widths
        self._weights = np.repeat(1 / np.sqrt(widths * len(widths)), widths).astype(np.float32)
        self._scaler = Scaler.fit(self._layout.joined(examples, slice(None)))
        points = self.points(examples)
        self._axes = principal_axes(
            points - points.mean(axis=0), _SKETCH_COLUMNS, np.random.default_rng(seed)
        )

    @property
    def sketch_columns(self) -> int:
        return self._axes.shape[1]

    def points(self, features: Features) -> Array:
        return self._scaler.transform(self._layout.joined(features, slice(None))) * self._weights

    def sketches(self, features: Features) -> Array:
        """The points in so few columns that those of all objects can be kept and searched."""
        return self.points(features) @ self._axes
