"""The pipeline's classifier as a scikit-learn estimator."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from lvqscope.core.arrays import Array, dense
from lvqscope.core.names import TABLE_COMPONENT
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import TrainingData
from lvqscope.models.settings import ClassifierSettings

_VALUES: Mapping[str, Any] = {"dtype": np.float32, "ensure_all_finite": "allow-nan"}


class PrototypeClassifier(ClassifierMixin, BaseEstimator):
    """The model that the pipeline trains on a feature table. It scales its input, and takes NaN as missing.

    The parameters are those under `training` in the config, where `class_weighting` is called
    `class_weight` and `random_state` is `seed`.

    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> PrototypeClassifier().fit(X, y).predict(X[[0, 149]])
    array([0, 2])
    """

    def __init__(
        self,
        method: str = "auto",
        prototypes_per_class: int | None = None,
        context: str = "auto",
        class_weighting: str = "auto",
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.method = method
        self.prototypes_per_class = prototypes_per_class
        self.context = context
        self.class_weighting = class_weighting
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, samples: ArrayLike | None = None) -> Self:
        """`samples` names each row's sample. Inner folds then hold out whole ones, and context counts."""
        parameters = self.get_params()
        state = parameters.pop("random_state")
        parameters["class_weight"] = parameters.pop("class_weighting")
        seed = int(state) if isinstance(state, Integral) else check_random_state(state).randint(2**31 - 1)
        values, labels = validate_data(self, X, y, **_VALUES)
        check_classification_targets(labels)
        check_consistent_length(values, samples)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("PrototypeClassifier needs two classes or more, but y holds one class.")
        names = np.char.zfill(
            codes.astype(str), len(str(len(self.classes_)))
        )  # text that sorts as `classes_`
        owners = None if samples is None else dense(np.asarray(samples))
        groups = np.arange(len(values)) if owners is None else owners
        data = TrainingData({TABLE_COMPONENT: values}, names, groups, owners, {})
        self.classifier_, _ = fit_classifier(data, ClassifierSettings(**parameters), seed)
        return self

    def predict_proba(self, X: ArrayLike, samples: ArrayLike | None = None) -> Array:
        """Calibrated probabilities. Without `samples`, each row is judged by itself."""
        check_is_fitted(self)
        values = validate_data(self, X, reset=False, **_VALUES)
        check_consistent_length(values, samples)
        probabilities = self.classifier_.classify({TABLE_COMPONENT: values}).probabilities
        if samples is not None:
            probabilities = self.classifier_.apply_context(probabilities, dense(np.asarray(samples)))
        return probabilities

    def predict(self, X: ArrayLike, samples: ArrayLike | None = None) -> Array:
        best = self.predict_proba(X, samples).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
