"""The training course that GLVQ and HLVQ share. GLVQ is the case of one Euclidean component."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lvqscope.arrays import Array
from lvqscope.models.base import CostModel, check_real
from lvqscope.models.codebook import Codebook, aligned_zeros, codebook_of, padded
from lvqscope.models.components import KINDS
from lvqscope.models.descent import Cost, Metric, Workspace, descend
from lvqscope.models.initialisation import class_clusters, group_means
from lvqscope.models.schedules import ANNEALING, Plateau, pieces

_SURVEYED_EXAMPLES = 256
_STRETCHES = 50  # step sizes change, and the weights are recorded, at least this often in a run
_BLOCK_ROWS = 1024
_NO_SPREAD = 1e-14  # a mean distance this small is rounding noise


@dataclass(frozen=True)
class Plan:
    """What to train, worked out from the parameters and the shape of the data."""

    widths: tuple[int, ...]
    kinds: tuple[str, ...]
    prototype_counts: Array
    steps: int
    total_cost: bool = True
    weight_rate: float = 0.0
    weight_schedule: str = "linear"


class GradientModel(CostModel):
    """Prototypes trained by `descent.descend`."""

    learning_rate: float
    steepness: float

    @abstractmethod
    def _plan(self, X: Array, codes: Array) -> Plan: ...

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_real(self.learning_rate, "learning_rate")
        check_real(self.steepness, "steepness")

    def _train(self, X: Array, codes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        plan = self._plan(X, codes)
        bounds = np.cumsum((0, *plan.widths))
        columns = [slice(*pair) for pair in pairwise(bounds)]
        self._components = [
            (KINDS[kind](X[:, part]), part) for kind, part in zip(plan.kinds, columns, strict=True)
        ]
        data = np.empty(X.shape, np.float32)
        for start in range(0, len(X), _BLOCK_ROWS):
            data[start : start + _BLOCK_ROWS] = self._inward(X[start : start + _BLOCK_ROWS])

        surveyed = rng.permutation(len(X))[:_SURVEYED_EXAMPLES]
        self._metric = Metric(
            bounds,
            np.array([kind == "cauchy_schwarz" for kind in plan.kinds]),
            self._mean_distances(data[surveyed].astype(float)),
            np.full(len(columns), 1 / len(columns)),
        )
        prototype_codes = np.repeat(np.arange(len(self.classes_)), plan.prototype_counts)
        start_positions = self._inward(self._outward(self._cluster_means(data, codes, plan, rng)))
        distances = self._total_distances(data[surveyed].astype(float), start_positions)
        typical = _typical_distance(distances, codes[surveyed, None] == prototype_codes)

        book = codebook_of(start_positions)
        self._descend(book, data, codes, plan, self.learning_rate * typical, rng)
        return self._outward(book.rows), prototype_codes

    def _descend(
        self, book: Codebook, data: Array, codes: Array, plan: Plan, rate: float, rng: np.random.Generator
    ) -> None:
        class_starts = np.cumsum((0, *plan.prototype_counts))
        cost = Cost(plan.total_cost, float(self.steepness), self._class_weights(codes))
        parts, slots = len(plan.widths), padded(len(book.rows))
        work = Workspace(
            aligned_zeros(parts, slots),
            aligned_zeros(1, slots)[0],
            np.empty((parts, 2)),
            np.empty((parts, 3)),
        )
        plateau = None if self.tol is None else Plateau(self.tol)

        self.n_steps_ = 0
        self.costs_: list[float] = []
        self._course_steps, self._weight_course = [0], [self._metric.weights.copy()]
        while self.n_steps_ < plan.steps:
            epoch = rng.permutation(len(data))[: plan.steps - self.n_steps_]
            summed = 0.0
            for order in pieces(epoch, range(0, len(epoch), -(-plan.steps // _STRETCHES))):
                progress = self.n_steps_ / plan.steps
                rate_now = rate * ANNEALING["linear"](progress)
                weight_rate = plan.weight_rate * ANNEALING[plan.weight_schedule](progress)
                summed += descend(
                    book, class_starts, self._metric, cost, data, codes, order, rate_now, weight_rate, work
                )
                self.n_steps_ += len(order)
                self._course_steps.append(self.n_steps_)
                self._weight_course.append(self._metric.weights.copy())
            self.costs_.append(summed / len(epoch))
            if plateau and plateau.reached(self.costs_[-1]):
                break

    def _mean_distances(self, points: Array) -> Array:
        means = np.array(
            [kind.distances(points[:, part], points[:, part]).mean() for kind, part in self._components]
        )
        return np.where(means > _NO_SPREAD, means, 1.0)

    def _cluster_means(self, data: Array, codes: Array, plan: Plan, rng: np.random.Generator) -> Array:
        # Near a match, the Cauchy-Schwarz divergence is half the squared distance between unit vectors.
        factors = np.where(self._metric.cauchy_schwarz, 0.5, 1.0) / self._metric.mean_distances
        balanced = data * np.repeat(np.sqrt(factors), plan.widths).astype(np.float32)
        return group_means(data, class_clusters(balanced, codes, plan.prototype_counts, rng))

    def _inward(self, X: Array) -> Array:
        return np.hstack([kind.inward(X[:, part]) for kind, part in self._components])

    def _outward(self, points: Array) -> Array:
        return np.hstack([kind.outward(points[:, part]) for kind, part in self._components])

    def _total_distances(self, points: Array, prototypes: Array) -> Array:
        totals = np.zeros((len(points), len(prototypes)))
        factors = self._metric.weights / self._metric.mean_distances
        for (kind, part), factor in zip(self._components, factors, strict=True):
            totals += factor * kind.distances(points[:, part], prototypes[:, part])
        return totals

    def _distances(self, X: Array) -> Array:
        return self._total_distances(self._inward(X), self._inward(self.prototypes_))


def _typical_distance(distances: Array, own_class: Array) -> float:
    """The median of (D₊ + D₋) / 2. The cost's gradient is inversely proportional to it."""
    own = np.where(own_class, distances, np.inf).min(axis=1)
    rival = np.where(own_class, np.inf, distances).min(axis=1)
    return float(np.median(own + rival) / 2)
