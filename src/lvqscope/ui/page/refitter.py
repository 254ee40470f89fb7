"""The model behind the page: the classifier that the pipeline trains, without the samples' context."""

from collections.abc import Callable

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.features.catalogue import PICTURES
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import Classifier, Evidence, TrainingData
from lvqscope.models.settings import ClassifierSettings


class Refitter:
    """Fits and classifies by row of a gallery, with only those in use in memory. Not for two threads."""

    def __init__(
        self, read_features: Callable[[Array], Features], settings: ClassifierSettings, seed: int
    ) -> None:
        self._read_features = read_features
        self._settings = settings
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

    def fit(self, rows: Array, labels: Array) -> tuple[Classifier, Array]:
        """A model for labels of two classes or more, and each row's held-out probabilities."""
        data = TrainingData(self.features(rows), labels, np.arange(len(rows)), None, PICTURES)
        return fit_classifier(data, self._settings, self._seed)

    def classify(self, model: Classifier, rows: Array) -> Evidence:
        return model.classify(self.features(rows))

    def predict(self, rows: Array, labels: Array, others: Array) -> Array:
        """The classes that a model of these labels gives to other rows."""
        if len(set(labels)) < 2:
            return np.full(len(others), labels[0])
        model = self.fit(rows, labels)[0]
        return model.classes[self.classify(model, others).probabilities.argmax(axis=1)]
