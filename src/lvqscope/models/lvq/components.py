"""The kinds of component that a feature vector can be made of, each with its own distance."""

from collections.abc import Mapping
from typing import Protocol

from lvqscope.core.arrays import Array
from lvqscope.models.distances import cauchy_schwarz, squared_euclidean, unit_rows
from lvqscope.models.lvq.coordinates import Coordinates


class Component(Protocol):
    """Made from the training values of some columns. Training and distances use its inner coordinates."""

    resolution: float
    """A mean distance this small is rounding noise: the component is constant."""
    unit: float
    """The length, in the data, of one inner unit."""

    def __init__(self, values: Array) -> None: ...

    def inward(self, values: Array) -> Array: ...

    def outward(self, points: Array) -> Array: ...

    def distances(self, points: Array, prototypes: Array) -> Array: ...


class Euclidean:
    resolution = 1e-30

    def __init__(self, values: Array) -> None:
        self._coordinates = Coordinates.of(values)
        self.unit = self._coordinates.unit

    def inward(self, values: Array) -> Array:
        return self._coordinates.exact(values)

    def outward(self, points: Array) -> Array:
        return self._coordinates.original(points)

    def distances(self, points: Array, prototypes: Array) -> Array:
        return squared_euclidean(points, prototypes)


class CauchySchwarz:
    """The divergence ignores a vector's length, so prototypes are reported as frequencies that sum to one."""

    resolution = 1e-14
    unit = 1.0

    def __init__(self, values: Array) -> None:
        pass

    def inward(self, values: Array) -> Array:
        if values.min() < 0:
            raise ValueError(
                "Negative values in data: a cauchy_schwarz component takes counts or frequencies."
            )
        return unit_rows(values)

    def outward(self, points: Array) -> Array:
        return points / points.sum(axis=1, keepdims=True, dtype=float)

    def distances(self, points: Array, prototypes: Array) -> Array:
        return cauchy_schwarz(points, prototypes)


KINDS: Mapping[str, type[Component]] = {"euclidean": Euclidean, "cauchy_schwarz": CauchySchwarz}
