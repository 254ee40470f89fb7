"""The prototype model that users get. Applying it needs NumPy alone."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from lvqscope.arrays import Array, Features
from lvqscope.classifier.context import ContextStage
from lvqscope.classifier.embedding import Embedding
from lvqscope.classifier.inputs import Layout
from lvqscope.classifier.probabilities import softmax
from lvqscope.classifier.prototypes import Prototypes
from lvqscope.classifier.scaling import Scaler

_BLOCK = 2000
_FAR_ABOVE = 0.99


@dataclass(frozen=True)
class Evidence:
    """The first stage's answers. Each array has a row for each object."""

    probabilities: Array
    """For each class; the softmax of the negative `distances`."""
    distances: Array
    """To each class's nearest prototype."""
    prototypes: Array
    """Which prototype that is."""
    novelty: Array
    """The share of held-out training objects that looked more familiar."""
    far: Array


@dataclass(frozen=True)
class PrototypeClassifier:
    classes: Array
    layout: Layout
    scaler: Scaler
    embedding: Embedding
    prototypes: Prototypes
    column_relevances: Array
    usual_strangeness: Array
    context: ContextStage | None
    summary: dict[str, Any]

    @property
    def prototype_classes(self) -> Array:
        return self.prototypes.codes

    @property
    def relevances(self) -> dict[str, Array]:
        """Each input column's share in the learned metric. They sum to one over all components."""
        return self.layout.by_component(self.column_relevances)

    @property
    def component_weights(self) -> dict[str, float]:
        return {name: float(shares.sum()) for name, shares in self.relevances.items()}

    def classify(self, features: Features) -> Evidence:
        blocks = [
            self._classify_block(features, rows) for rows in _blocks(len(features[self.layout.names[0]]))
        ]
        return Evidence(*(np.concatenate(parts) for parts in zip(*blocks, strict=True)))

    def apply_context(self, probabilities: Array, samples: Array) -> Array:
        """The second stage's probabilities, from the first stage's for whole samples."""
        return probabilities if self.context is None else self.context(probabilities, samples)

    def _classify_block(self, features: Features, rows: slice) -> tuple[Array, ...]:
        coordinates, strangeness = self.embedding(self.scaler.transform(self.layout.joined(features, rows)))
        distances, nearest = self.prototypes.nearest(coordinates)
        novelty = np.searchsorted(self.usual_strangeness, strangeness) / len(self.usual_strangeness)
        return softmax(-distances), distances, nearest, novelty, novelty > _FAR_ABOVE

    def to_arrays(self) -> dict[str, Array]:
        arrays = {"summary": np.array(json.dumps(self.summary))}
        for field in fields(self):
            value = getattr(self, field.name)
            if isinstance(value, np.ndarray):
                arrays[field.name] = value
            elif field.name in _PARTS and value is not None:
                arrays |= {f"{field.name}/{name}": np.asarray(array) for name, array in vars(value).items()}
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "PrototypeClassifier":
        values: dict[str, Any] = {
            name: arrays[name] for name in ("classes", "column_relevances", "usual_strangeness")
        }
        for name, kind in _PARTS.items():
            absent = name == "context" and "context/priors" not in arrays
            values[name] = (
                None if absent else kind(*(arrays[f"{name}/{field.name}"][()] for field in fields(kind)))
            )
        return cls(summary=json.loads(arrays["summary"].item()), **values)


_PARTS: dict[str, Any] = {
    "layout": Layout,
    "scaler": Scaler,
    "embedding": Embedding,
    "prototypes": Prototypes,
    "context": ContextStage,
}


def _blocks(count: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, max(count, 1), _BLOCK))
