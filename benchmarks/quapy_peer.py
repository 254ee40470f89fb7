"""QuaPy's quantifiers on the same probabilities that lvqscope's own estimate gets."""

import warnings
from typing import Self

import numpy as np
from quapy.method.aggregative import EMQ, PACC, KDEyML
from sklearn.base import BaseEstimator, ClassifierMixin

from lvqscope.core.arrays import Array

METHODS = {"EMQ": EMQ, "PACC": PACC, "KDEy": KDEyML}


class Given(ClassifierMixin, BaseEstimator):
    """A classifier whose features are its probabilities."""

    def fit(self, probabilities: Array, _: Array) -> Self:
        self.classes_ = np.arange(probabilities.shape[1])
        return self

    def predict_proba(self, probabilities: Array) -> Array:
        return probabilities.astype(float)


def quapy_fractions(held_out: Array, codes: Array, samples: list[Array]) -> dict[str, Array]:
    """By method, the (samples, classes) fractions. `samples` has each one's probabilities."""
    fractions = {}
    with warnings.catch_warnings(action="ignore"):  # of steps that do not converge
        for name, method in METHODS.items():
            quantifier = method(Given().fit(held_out, codes), fit_classifier=False, val_split=None)
            quantifier.fit(held_out, codes)
            fractions[name] = np.array([quantifier.predict(probabilities) for probabilities in samples])
    return fractions
