"""What all prototype estimators share: checking the input, and answering by the nearest prototype."""

import math
import threading
from abc import ABCMeta, abstractmethod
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
from lvqscope.models.lvq.margins import inverse_temperature, relative_margins

ClassWeight = Mapping[Any, float] | str | None
Seed = int | np.random.RandomState | None

_FLOATS = (np.float64, np.float32)
_CLASS_KINDS = "iubU"  # whole numbers and text are classes, however many there are
_BLOCK_VALUES = 1 << 19  # the size of the largest temporary matrix while predicting
_TEMPERATURE_OBJECTS = 300


class _Seeding(threading.local):
    """To make a `RandomState` takes a tenth of a small fit, and to seed it again next to nothing."""

    def __init__(self) -> None:
        self.source = np.random.RandomState()


_seeding = _Seeding()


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
        values, labels = self._checked(X, y)
        classes = np.unique(labels)
        if len(classes) < 2:
            raise ValueError(f"{type(self).__name__} needs two classes or more, but y holds one class.")
        self.classes_, codes = classes, np.searchsorted(classes, labels)
        self.prototypes_, prototype_codes = self._train(values, codes, _generator(self.random_state))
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

    def _checked(self, X: Any, y: Any) -> tuple[Array, Array]:
        if _need_no_check(X, y) and not hasattr(self, "feature_names_in_"):
            self.n_features_in_ = X.shape[1]
            return X, y
        values, labels = validate_data(self, X, y, dtype=_FLOATS)
        if labels.dtype.kind not in _CLASS_KINDS:
            check_classification_targets(labels)
        return values, labels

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
        count = min(len(X), _TEMPERATURE_OBJECTS)
        rows = np.arange(count) * (len(X) - 1) // (count - 1)
        margins = relative_margins(self._class_distances(X[rows]))
        self.inverse_temperature_ = inverse_temperature(margins, codes[rows])


def _need_no_check(X: object, y: object) -> bool:
    """Whether scikit-learn's checks would pass them on as they are. They take a quarter of a small fit."""
    return (
        type(X) is np.ndarray
        and type(y) is np.ndarray
        and X.dtype in _FLOATS
        and y.dtype.kind in _CLASS_KINDS
        and X.ndim == 2
        and X.size > 0
        and y.shape == X.shape[:1]
        and math.isfinite(X.min())
        and math.isfinite(X.max())
    )


def _generator(random_state: Seed) -> np.random.Generator:
    if isinstance(random_state, Integral):
        _seeding.source.seed(random_state)
        random_state = _seeding.source
    return np.random.default_rng(check_random_state(random_state).randint(2**31 - 1))


def check_choice(value: object, name: str, choices: Any) -> None:
    """Refuse a parameter that is none of `choices`."""
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_real(value: float, name: str, at_most: float | None = None) -> None:
    """Refuse a parameter that is not a finite number from zero to `at_most`."""
    check_scalar(value, name, Real, min_val=0, max_val=at_most)
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}.")
