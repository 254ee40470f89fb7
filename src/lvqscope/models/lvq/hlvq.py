"""Heterogeneous LVQ (Zühlke et al.): GLVQ on a weighted sum of distances, with the weights learned too."""

from collections.abc import Sequence
from numbers import Integral
from typing import Literal

import numpy as np
from sklearn.utils import check_scalar

from lvqscope.core.arrays import Array
from lvqscope.models.lvq.base import ClassWeight, Seed, check_choice, check_real
from lvqscope.models.lvq.components import KINDS
from lvqscope.models.lvq.gradient_model import GradientModel, Recipe
from lvqscope.models.lvq.schedules import ANNEALING


class HLVQ(GradientModel):
    """Prototypes for vectors made of several components, such as image features and class frequencies.

    The distance is Σ αⱼ dⱼ / mⱼ, where mⱼ is the mean distance in component j between training examples,
    and the weights α are not negative and sum to one. The parameters and attributes are those of `GLVQ`, and:

    Parameters
    ----------
    components : the number of consecutive columns in each component. None makes all columns one.
    distances : "euclidean" or "cauchy_schwarz" for each component. None makes all Euclidean.
    cost : "total" is GLVQ's cost on the total distance. "paper" is Σ αⱼ μⱼ, which ignores `steepness`.
    weight_rate : the weights' step size at the start.
    weight_schedule : how that step size shrinks: "linear" to zero, or "exponential" to a hundredth.
    n_prototypes : a total, shared evenly between the classes, in place of `prototypes_per_class`.
    steps : a total, in place of `epochs`.

    Attributes
    ----------
    weights_ : α.
    distance_factors_ : αⱼ / mⱼ, for distances in the units of the data.
    weight_course_ : a row of α for each of `course_steps_`, from the start to the end of training.
    """

    def __init__(
        self,
        prototypes_per_class: int = 4,
        *,
        components: Sequence[int] | None = None,
        distances: Sequence[str] | None = None,
        cost: Literal["total", "paper"] = "total",
        weight_rate: float = 0.002,
        weight_schedule: Literal["linear", "exponential"] = "linear",
        n_prototypes: int | None = None,
        steps: int | None = None,
        epochs: int = 50,
        tol: float | None = None,
        learning_rate: float = 1.0,
        steepness: float = 10.0,
        class_weight: ClassWeight = None,
        random_state: Seed = None,
    ) -> None:
        self.prototypes_per_class = prototypes_per_class
        self.components = components
        self.distances = distances
        self.cost = cost
        self.weight_rate = weight_rate
        self.weight_schedule = weight_schedule
        self.n_prototypes = n_prototypes
        self.steps = steps
        self.epochs = epochs
        self.tol = tol
        self.learning_rate = learning_rate
        self.steepness = steepness
        self.class_weight = class_weight
        self.random_state = random_state

    @property
    def weights_(self) -> Array:
        return self.weight_course_[-1]

    @property
    def distance_factors_(self) -> Array:
        units = np.array([part.kind.unit for part in self._parts])
        return self.weights_ / self._metric.mean_distances / units**2

    @property
    def weight_course_(self) -> Array:
        return np.array(self._weight_course)

    @property
    def course_steps_(self) -> Array:
        return np.array(self._course_steps)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        check_choice(self.cost, "cost", ("total", "paper"))
        check_real(self.weight_rate, "weight_rate")
        check_choice(self.weight_schedule, "weight_schedule", ANNEALING)
        if self.steps is not None:
            check_scalar(self.steps, "steps", Integral, min_val=0)

    def _recipe(self, X: Array, codes: Array) -> Recipe:
        widths = (X.shape[1],) if self.components is None else tuple(self.components)
        kinds = ("euclidean",) * len(widths) if self.distances is None else tuple(self.distances)
        for width in widths:
            check_scalar(width, "each of components", Integral, min_val=1)
        if sum(widths) != X.shape[1]:
            raise ValueError(f"components add up to {sum(widths)} columns, but X has {X.shape[1]}.")
        if len(kinds) != len(widths):
            raise ValueError(f"distances must name one distance for each of the {len(widths)} components.")
        for kind in kinds:
            check_choice(kind, "each of distances", KINDS)
        return Recipe(
            widths,
            kinds,
            self._prototype_counts(np.bincount(codes)),
            self.epochs * len(X) if self.steps is None else self.steps,
            total_cost=self.cost == "total",
            weight_rate=self.weight_rate,
            weight_schedule=self.weight_schedule,
        )

    def _prototype_counts(self, class_sizes: Array) -> Array:
        if self.n_prototypes is None:
            return np.full(len(class_sizes), self.prototypes_per_class)
        check_scalar(self.n_prototypes, "n_prototypes", Integral, min_val=len(class_sizes))
        each, left_over = divmod(self.n_prototypes, len(class_sizes))
        counts = np.full(len(class_sizes), each)
        counts[np.argsort(-class_sizes, kind="stable")[:left_over]] += 1
        return counts
