"""What all prototype estimators share: checking the input, and answering by the nearest prototype."""

from abc import ABCMeta, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state, check_scalar, gen_batches
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lvqscope.core.arrays import Array
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.lvq.coordinates import Coordinates

ClassWeight = Mapping[Any, float] | str | None
Seed = int | np.random.RandomState | None

_FLOATS = (np.float64, np.float32)
_BLOCK_VALUES = 1 << 19  # the size of the largest temporary matrix while predicting
_TEMPERATURE_OBJECTS = 300
_INVERSE_TEMPERATURES = np.geomspace(0.5, 200, 32)


class PrototypeModel(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):
    """A classifier that gives an object the class of its nearest prototype.

    A subclass stores its parameters, the four below among them, and implements `_train`. One whose
    distance is not Euclidean also overrides `_distances`.
    """

    prototypes_per_class: int
    epochs: int
    tol: float | None
    random_state: Seed

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn prototypes from the rows of `X` and their labels `y`."""
        self._check_parameters()
        values, labels = validate_data(self, X, y, dtype=_FLOATS)
        if labels.dtype.kind not in "iubU":  # whole numbers and text are classes, however many there are
            check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError(f"{type(self).__name__} needs two classes or more, but y holds one class.")
        self.classes_ = classes
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.prototypes_, prototype_codes = self._train(values, codes, np.random.default_rng(seed))
        self.prototype_labels_ = classes[prototype_codes]
        self._class_starts = np.searchsorted(prototype_codes, np.arange(len(classes)))
        self._after_training(values, codes)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The class of each row's nearest prototype."""
        nearest = self._by_block(X, lambda distances: distances.argmin(axis=1))
        return self.classes_[nearest]

    def decision_function(self, X: ArrayLike) -> Array:
        """Each class's `relative_margins`, from -1 to 1. With two classes, only the second one's."""
        margins = self._by_block(X, relative_margins)
        return margins[:, 1] if len(self.classes_) == 2 else margins

    def _check_parameters(self) -> None:
        check_scalar(self.prototypes_per_class, "prototypes_per_class", Integral, min_val=1)
        check_scalar(self.epochs, "epochs", Integral, min_val=0)
        if self.tol is not None:
            check_real(self.tol, "tol")

    @abstractmethod
    def _train(self, X: Array, codes: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """The prototypes, in the units of `X`, and their class codes: ascending, every class present.

        `X` is finite, float32 or float64, and the caller's own: it must not be changed.
        """

    def _after_training(self, X: Array, codes: Array) -> None:
        """Fit whatever needs the finished prototypes."""

    def _distances(self, X: Array) -> Array:
        """(rows, prototypes) non-negative distances, up to a common factor, for a block of rows."""
        coordinates = Coordinates.of(self.prototypes_)
        return squared_euclidean(coordinates.exact(X), coordinates.exact(self.prototypes_))

    def _class_distances(self, X: Array) -> Array:
        return np.minimum.reduceat(self._distances(X), self._class_starts, axis=1)

    def _by_block(self, X: ArrayLike, answer: Callable[[Array], Array]) -> Array:
        """`answer` applied to the distances to each class, a bounded number of rows at a time."""
        check_is_fitted(self)
        values = validate_data(self, X, dtype=_FLOATS, reset=False)
        blocks = gen_batches(len(values), max(1, _BLOCK_VALUES // max(self.prototypes_.shape)))
        return np.concatenate([answer(self._class_distances(values[rows])) for rows in blocks])


class CostModel(PrototypeModel):
    """A prototype model trained on a cost: the GLVQ family. Adds class weights and probabilities."""

    class_weight: ClassWeight

    def predict_proba(self, X: ArrayLike) -> Array:
        """A softmax of the relative margins, as sharp as suits the training data."""
        return self._by_block(
            X, lambda distances: softmax(self.inverse_temperature_ * relative_margins(distances), axis=1)
        )

    def _class_weights(self, codes: Array) -> Array:
        """Each class's weight in the cost, scaled so that the mean over the objects is one."""
        if self.class_weight is None:
            return np.ones(len(self.classes_))
        weights = compute_class_weight(self.class_weight, classes=self.classes_, y=self.classes_[codes])
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.max() > 0):
            raise ValueError("class_weight must be finite, not negative and not all zero.")
        return weights / weights[codes].mean()

    def _after_training(self, X: Array, codes: Array) -> None:
        rows = np.linspace(0, len(X) - 1, min(len(X), _TEMPERATURE_OBJECTS)).astype(int)
        margins = relative_margins(self._class_distances(X[rows]))
        # Targets just short of certainty keep the inverse temperature finite on separable data.
        doubt = 1 / (len(rows) + 1)
        targets = np.full(margins.shape, doubt / margins.shape[1])
        targets[np.arange(len(rows)), codes[rows]] += 1 - doubt

        def loss(inverse_temperature: float) -> float:
            # SciPy's log_softmax would add 6% to a short fit. These scores are too small to overflow.
            scores = inverse_temperature * margins
            return np.log(np.exp(scores, dtype=float).sum(axis=1)).sum() - np.vdot(targets, scores)

        # The loss is convex, so the best value of the grid is the first that beats the next.
        grid = _INVERSE_TEMPERATURES.tolist()
        best = bisect_left(range(len(grid) - 1), True, key=lambda i: loss(grid[i]) <= loss(grid[i + 1]))
        self.inverse_temperature_ = grid[best]


def relative_margins(class_distances: Array) -> Array:
    """(rival - own) / (rival + own) for each class, where the rival is the nearest other class."""
    two_nearest = np.partition(class_distances, 1, axis=1)
    nearest, second = two_nearest[:, :1], two_nearest[:, 1:2]
    rival = np.where(class_distances == nearest, second, nearest)
    return (rival - class_distances) / np.maximum(rival + class_distances, np.finfo(rival.dtype).tiny)


def check_choice(value: object, name: str, choices: Any) -> None:
    """Refuse a parameter that is none of `choices`."""
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_real(value: float, name: str, at_most: float | None = None) -> None:
    """Refuse a parameter that is not a finite number from zero to `at_most`."""
    check_scalar(value, name, Real, min_val=0, max_val=at_most)
    if not np.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}.")
