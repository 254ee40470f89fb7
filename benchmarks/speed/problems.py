"""The data that the estimators race on."""

from dataclasses import dataclass

import numpy as np

_TEST_OBJECTS = 2000


@dataclass(frozen=True)
class Problem:
    name: str
    X: np.ndarray
    y: np.ndarray
    X_test: np.ndarray
    y_test: np.ndarray
    per_class: int

    @property
    def shape(self) -> str:
        return f"{len(self.X)}×{self.X.shape[1]}, {self.per_class * len(set(self.y))} prototypes"

    def accuracy(self, predictions: np.ndarray) -> float:
        return float(np.mean(predictions == self.y_test))


def halves(name: str, X: np.ndarray, y: np.ndarray, per_class: int) -> Problem:
    """Every other row is for the test."""
    return Problem(name, X[::2].copy(), y[::2].copy(), X[1::2], y[1::2], per_class)


def clouds(objects: int, features: int, classes: int, per_class: int) -> Problem:
    """Each class is two overlapping Gaussian clouds, so that its mean alone does not describe it."""
    rng = np.random.default_rng(features)
    cloud = rng.permutation(objects + _TEST_OBJECTS) % (2 * classes)
    centres = rng.normal(size=(2 * classes, features)) * 4 / np.sqrt(features)
    X, y = rng.normal(size=(len(cloud), features)) + centres[cloud], cloud // 2
    return Problem("synthetic", X[:objects], y[:objects], X[objects:], y[objects:], per_class)
