"""The model behind the page: the classifier that the pipeline trains, without the samples' context."""

from collections.abc import Callable

import numpy as np

from lvqscope.arrays import Array, Features
from lvqscope.classifier.fit import fit_classifier
from lvqscope.classifier.model import Evidence, PrototypeClassifier
from lvqscope.features.catalogue import COMPONENTS

PICTURES = {name: shape for name, component in COMPONENTS.items() if (shape := component.picture)}


class Learner:
    """Fits and classifies by row of a pool, with only the rows in use in memory. For one thread at a time."""

    def __init__(self, read_features: Callable[[Array], Features], seed: int) -> None:
        self._read_features = read_features
        self._seed = seed
        self._rows = np.empty(0, dtype=int)
        self._features: Features = {}

    def hold(self, rows: Array) -> None:
        """Have these ascending rows in memory. The other methods take only rows that are held."""
        known = np.isin(rows, self._rows)
        if known.all():
            return
        old, new = self.features(rows[known]), self._read_features(rows[~known])
        self._features = {
            name: np.empty((len(rows), part.shape[1]), np.float32) for name, part in new.items()
        }
        self._rows = rows
        for places, parts in ((known, old), (~known, new)):
            for name, part in parts.items():
                self._features[name][places] = part

    def features(self, rows: Array) -> Features:
        places = np.searchsorted(self._rows, rows)
        return {name: part[places] for name, part in self._features.items()}

    def fit(self, rows: Array, labels: Array) -> tuple[PrototypeClassifier, Array]:
        """A model for labels of two classes or more, and each row's held-out probabilities."""
        return fit_classifier(self.features(rows), labels, np.arange(len(rows)), None, PICTURES, self._seed)

    def classify(self, model: PrototypeClassifier, rows: Array) -> Evidence:
        return model.classify(self.features(rows))

    def predict(self, rows: Array, labels: Array, others: Array) -> Array:
        """The classes that a model of these labels gives to other rows."""
        if len(set(labels)) < 2:
            return np.full(len(others), labels[0])
        model = self.fit(rows, labels)[0]
        return model.classes[self.classify(model, others).probabilities.argmax(axis=1)]
