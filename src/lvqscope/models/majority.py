"""The classifier for marks of one class, where objects are only to be counted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.models.interface import Classifier, Evidence, TrainingData
from lvqscope.models.settings import ClassifierSettings


@dataclass(frozen=True)
class MajorityClassifier(Classifier):
    """Gives every object the commonest class."""

    classes: Array
    shares: Array

    @classmethod
    def fit(cls, data: TrainingData, settings: ClassifierSettings, seed: int) -> tuple[Self, Array]:
        classes, counts = np.unique(data.labels[data.labels != ""], return_counts=True)
        classifier = cls(classes, counts / counts.sum())
        return classifier, classifier.classify(data.features).probabilities

    def classify(self, features: Features) -> Evidence:
        count = len(next(iter(features.values())))
        probabilities = np.tile(self.shares.astype(np.float32), (count, 1))
        prototypes = np.tile(self.prototype_classes, (count, 1))
        return Evidence(
            probabilities, np.log(1 / probabilities), prototypes, np.zeros(count), np.zeros(count, bool)
        )

    @property
    def prototype_classes(self) -> Array:
        return np.arange(len(self.classes))

    def to_arrays(self) -> dict[str, Array]:
        return dict(vars(self))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        return cls(arrays["classes"], arrays["shares"])
