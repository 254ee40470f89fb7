"""The training course that GLVQ and HLVQ share. GLVQ is the case of one Euclidean component."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.models.initialisation import class_clusters, group_means
from lvqscope.models.lvq.base import CostModel, check_real
from lvqscope.models.lvq.codebook import Codebook, aligned_zeros, codebook_of, whole_lanes
from lvqscope.models.lvq.components import KINDS, Component
from lvqscope.models.lvq.coordinates import row_blocks
from lvqscope.models.lvq.descent import Cost, Metric, descend, workspace
from lvqscope.models.lvq.schedules import ANNEALING, Plateau, pieces

_SURVEYED_EXAMPLES = 128
_STRETCHES = 50  # step sizes change, and the weights are recorded, this often in a long run
_SHORTEST_STRETCH = 250


@dataclass(frozen=True)
class Recipe:
    """What to train, worked out from the parameters and the shape of the data."""

    widths: tuple[int, ...]
    kinds: tuple[str, ...]
    prototype_counts: Array
    steps: int
    total_cost: bool = True
    weight_rate: float = 0.0
    weight_schedule: str = "linear"


class _Part(NamedTuple):
    kind: Component
    outer: slice
    """Its columns in the data."""
    inner: slice
    """Its columns in training, where each component starts on a multiple of the codebook's lanes."""


class GradientModel(CostModel):
    """Prototypes trained by `descent.descend`."""

    learning_rate: float
    steepness: float

    @abstractmethod
    def _recipe(self, X: Array, codes: Array) -> Recipe: ...

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_real(self.learning_rate, "learning_rate")
        check_real(self.steepness, "steepness")

    def _train(self, X: Array, codes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        recipe = self._recipe(X, codes)
        self._parts = _parts(X, recipe)
        padded = aligned_zeros(len(X), self._parts[-1].inner.stop)
        data = padded[:, : self._parts[-1].inner.stop]
        for kind, outer, inner in self._parts:
            for rows in row_blocks(X):
                data[rows, inner] = kind.inward(X[rows, outer])

        surveyed = rng.permutation(len(X))[:_SURVEYED_EXAMPLES]
        points = data[surveyed].astype(float)
        self._metric = Metric(
            np.array([part.inner.start for part in self._parts]),
            np.array([part.inner.stop for part in self._parts]),
            np.array([kind == "cauchy_schwarz" for kind in recipe.kinds]),
            self._mean_distances(points),
            np.full(len(self._parts), 1 / len(self._parts)),
        )
        prototype_codes = np.repeat(np.arange(len(self.classes_)), recipe.prototype_counts)
        start_positions = self._inward(self._outward(self._starts(data, codes, recipe, rng)))
        distances = self._total_distances(points, start_positions)
        typical = _typical_distance(distances, codes[surveyed, None] == prototype_codes)

        book = codebook_of(start_positions)
        # The more examples a prototype stands for, the less any one of them should move it.
        rate = self.learning_rate * typical / np.sqrt(max(len(X) / len(prototype_codes), 1))
        self._descend(book, padded, codes, recipe, rate, rng)
        return self._outward(book.rows), prototype_codes

    def _descend(
        self, book: Codebook, data: Array, codes: Array, recipe: Recipe, rate: float, rng: np.random.Generator
    ) -> None:
        class_starts = np.cumsum((0, *recipe.prototype_counts))
        class_weights = self._class_weights(codes)
        # Unequal class weights move the boundary far from where it starts, and a steep sigmoid ignores
        # the examples that would pull it there. So the more unequal they are, the flatter it begins.
        evenness = class_weights.min() / class_weights.max()
        work = workspace(len(recipe.widths), len(book.rows))
        plateau = None if self.tol is None else Plateau(self.tol)

        self.n_steps_ = 0
        self.errors_: list[float] = []
        self._course_steps, self._weight_course = [0], [self._metric.weights.copy()]
        while self.n_steps_ < recipe.steps:
            epoch = rng.permutation(len(data))[: recipe.steps - self.n_steps_]
            mistakes = 0.0
            for order in pieces(
                epoch, range(0, len(epoch), max(recipe.steps // _STRETCHES, _SHORTEST_STRETCH))
            ):
                progress = self.n_steps_ / recipe.steps
                steepness = self.steepness * (evenness + (1 - evenness) * progress)
                cost = Cost(recipe.total_cost, float(steepness), class_weights)
                rate_now = rate * ANNEALING["linear"](progress)
                weight_rate = recipe.weight_rate * ANNEALING[recipe.weight_schedule](progress)
                mistakes += descend(
                    book, class_starts, self._metric, cost, data, codes, order, rate_now, weight_rate, work
                )
                self.n_steps_ += len(order)
                self._course_steps.append(self.n_steps_)
                self._weight_course.append(self._metric.weights.copy())
            self.errors_.append(mistakes / len(epoch))
            if plateau and plateau.reached(self.errors_[-1]):
                break

    def _mean_distances(self, points: Array) -> Array:
        means = np.array(
            [kind.distances(points[:, inner], points[:, inner]).mean() for kind, _, inner in self._parts]
        )
        return np.where(means > [part.kind.resolution for part in self._parts], means, 1.0)

    def _starts(self, data: Array, codes: Array, recipe: Recipe, rng: np.random.Generator) -> Array:
        # Near a match, the Cauchy-Schwarz divergence is half the squared distance between unit vectors.
        factors = np.where(self._metric.cauchy_schwarz, 0.5, 1.0) / self._metric.mean_distances
        balanced = data
        if len(factors) > 1:
            widths = np.diff([*self._metric.starts, data.shape[1]])
            balanced = data * np.repeat(np.sqrt(factors), widths).astype(np.float32)
        return group_means(data, class_clusters(balanced, codes, recipe.prototype_counts, rng))

    def _inward(self, X: Array) -> Array:
        points = np.zeros((len(X), self._parts[-1].inner.stop))
        for kind, outer, inner in self._parts:
            points[:, inner] = kind.inward(X[:, outer])
        return points

    def _outward(self, points: Array) -> Array:
        return np.hstack([kind.outward(points[:, inner]) for kind, _, inner in self._parts])

    def _total_distances(self, points: Array, prototypes: Array) -> Array:
        totals = np.zeros((len(points), len(prototypes)))
        factors = self._metric.weights / self._metric.mean_distances
        for (kind, _, inner), factor in zip(self._parts, factors, strict=True):
            totals += factor * kind.distances(points[:, inner], prototypes[:, inner])
        return totals

    def _distances(self, X: Array) -> Array:
        return self._total_distances(self._inward(X), self._inward(self.prototypes_))


def _parts(X: Array, recipe: Recipe) -> list[_Part]:
    parts, outer, inner = [], slice(0), slice(0)
    for kind, width in zip(recipe.kinds, recipe.widths, strict=True):
        start = whole_lanes(inner.stop)
        outer, inner = slice(outer.stop, outer.stop + width), slice(start, start + width)
        parts.append(_Part(KINDS[kind](X[:, outer]), outer, inner))
    return parts


def _typical_distance(distances: Array, own_class: Array) -> float:
    """The median of (D₊ + D₋) / 2. The cost's gradient is inversely proportional to it."""
    own = np.where(own_class, distances, np.inf).min(axis=1)
    rival = np.where(own_class, np.inf, distances).min(axis=1)
    return float(np.median(own + rival) / 2)
