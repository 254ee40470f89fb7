"""What every classifier offers. To add one, write a subclass and give it a line in `table.py`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.models.settings import ClassifierSettings


@dataclass(frozen=True)
class TrainingData:
    """All that a classifier may be fitted to. Each array has a row for each object."""

    features: Features
    labels: Array
    """Text. An object with an empty label only gives context to its sample."""
    groups: Array
    """No inner fold cuts a group."""
    samples: Array | None
    """Each lies inside one group. Without them, no context is learned."""
    pictures: Mapping[str, tuple[int, int]]
    """The shapes of the components that are aligned images."""
    ids: Array | None = None
    """The numbers by which a classifier names objects that it remembers; their rows by default."""


@dataclass(frozen=True)
class Evidence:
    """The first stage's answers. Each array has a row for each object."""

    probabilities: Array
    """For each class; the smaller its entry in `distances`, the larger."""
    distances: Array
    """To each class's nearest prototype."""
    prototypes: Array
    """Which prototype that is."""
    novelty: Array
    """The share of held-out training objects that looked more familiar."""
    far: Array
    """Stranger than 99% of held-out training objects."""


@dataclass(frozen=True)
class Influences:
    """The training objects that weighed most for each answer, as (objects, a few), strongest first."""

    ids: Array
    """As in `TrainingData`, or −1 if the classifier does not know them."""
    codes: Array
    weights: Array


class Classifier(ABC):
    """Gives an object the class of its nearest prototype, which its sample's context may then correct."""

    classes: Array
    """Their names, ascending."""

    @classmethod
    @abstractmethod
    def fit(cls, data: TrainingData, settings: ClassifierSettings, seed: int) -> tuple[Self, Array]:
        """The classifier, and each object's first-stage probabilities from one that did not see its label."""

    @abstractmethod
    def classify(self, features: Features) -> Evidence:
        """The first stage, which looks at each object by itself."""

    @property
    @abstractmethod
    def prototype_classes(self) -> Array:
        """Each prototype's place in `classes`."""

    @abstractmethod
    def to_arrays(self) -> dict[str, Array]:
        """The whole state. Model files hold it, so every later release must read it."""

    @classmethod
    @abstractmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """The inverse of `to_arrays`. Raises ValueError or KeyError if the arrays are damaged."""

    @property
    def uses_context(self) -> bool:
        return False

    def apply_context(self, probabilities: Array, samples: Array) -> Array:
        """The second stage's probabilities, from the first stage's for whole samples."""
        return probabilities

    @property
    def relevances(self) -> dict[str, Array]:
        """By component, each column's share in the distance. They sum to one, unless there are none."""
        return {}

    @property
    def prototype_features(self) -> dict[str, Array]:
        """The prototypes as objects, with a row each. Empty unless they lie in the space of the features."""
        return {}

    @property
    def prototype_deviations(self) -> dict[str, Array]:
        """The same, in standard deviations from the training objects' mean."""
        return {}

    def contributions(self, features: Features, answers: Array, rivals: Array) -> dict[str, Array]:
        """By component, each column's part in how much farther each object is from its rival than its answer.

        Empty unless the prototypes lie in the space of the features.
        """
        return {}

    @property
    def remembered_ids(self) -> Array:
        """The training objects that the classifier holds."""
        return np.empty(0, int)

    def influences(self, features: Features, answers: Array, rivals: Array) -> Influences:
        """The held training objects that spoke most for each object's answer against its rival class."""
        return Influences(*np.empty((3, len(answers), 0), int))
