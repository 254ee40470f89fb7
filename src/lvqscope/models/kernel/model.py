"""The prototype model that users get. Applying it needs neither scikit-learn nor Numba."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array, Features
from lvqscope.models.context import ContextStage
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.interface import Classifier, Evidence, TrainingData
from lvqscope.models.kernel.kernel_map import KernelMap
from lvqscope.models.kernel.novelty import NoveltyScale, signs_of_novelty
from lvqscope.models.kernel.prototypes import Prototypes
from lvqscope.models.kernel.storage import check_arrays
from lvqscope.models.scaling import Scaler
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import blocks

_PLAIN_ARRAYS = ("classes", "appearance_axes", "column_relevances")
# The released format's words for these fields.
_STORED_AS = {
    "columns": "layout",
    "kernel_map": "embedding",
    "biases": "handicaps",
    "inverse_temperature": "sharpness",
}
_PARTS: Mapping[str, Any] = {
    "columns": JoinedColumns,
    "scaler": Scaler,
    "kernel_map": KernelMap,
    "prototypes": Prototypes,
    "novelty": NoveltyScale,
    "context": ContextStage,
}


@dataclass(frozen=True)
class KernelClassifier(Classifier):
    """Gives an object the class of its nearest prototype, in a space learned from the labels."""

    classes: Array
    columns: JoinedColumns
    scaler: Scaler
    kernel_map: KernelMap
    appearance_axes: Array
    """From scaled columns to the further coordinates that tell the forms within a class apart."""
    prototypes: Prototypes
    novelty: NoveltyScale
    column_relevances: Array
    context: ContextStage | None
    summary: dict[str, Any]
    """What was chosen, and the scores on inner held-out folds."""

    @classmethod
    def fit(
        cls, data: TrainingData, settings: ClassifierSettings, seed: int
    ) -> tuple["KernelClassifier", Array]:
        from lvqscope.models.kernel.fit import (
            fit_kernel_classifier,  # slow to load, and applying needs none of it
        )

        return fit_kernel_classifier(data, settings, seed)

    @property
    def uses_context(self) -> bool:
        return self.context is not None

    @property
    def prototype_classes(self) -> Array:
        return self.prototypes.codes

    @property
    def relevances(self) -> dict[str, Array]:
        """Each input column's share in the learned metric. They sum to one over all components."""
        return self.columns.by_component(self.column_relevances)

    def classify(self, features: Features) -> Evidence:
        answers = [self._classify(features, rows) for rows in blocks(self.columns.count(features))]
        return Evidence(*(np.concatenate(parts) for parts in zip(*answers, strict=True)))

    def apply_context(self, probabilities: Array, samples: Array) -> Array:
        """The second stage's probabilities, from the first stage's for whole samples."""
        return probabilities if self.context is None else self.context(probabilities, samples)

    def to_arrays(self) -> dict[str, Array]:
        arrays = {name: getattr(self, name) for name in _PLAIN_ARRAYS}
        for name in _PARTS:
            if part := getattr(self, name):
                arrays |= {
                    _stored_name(name, field): np.asarray(value) for field, value in vars(part).items()
                }
        return arrays | {"summary": np.array(json.dumps(self.summary))}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "KernelClassifier":
        check_arrays(arrays)
        values: dict[str, Any] = {name: arrays[name] for name in _PLAIN_ARRAYS}
        for name, kind in _PARTS.items():
            stored = [_stored_name(name, field.name) for field in fields(kind)]
            values[name] = kind(*(arrays[key][()] for key in stored)) if stored[0] in arrays else None
        return cls(summary=json.loads(arrays["summary"].item()), **values)

    def _classify(self, features: Features, rows: slice) -> tuple[Array, ...]:
        scaled = self.scaler.transform(self.columns.joined(features, rows))
        scores, gaps = self.kernel_map(scaled)
        distances, nearest = self.prototypes.nearest(np.hstack([scores, scaled @ self.appearance_axes]))
        answers = distances.argmin(axis=1)
        signs = signs_of_novelty(scaled, scores, gaps, answers)
        return softmax(-distances, axis=1), distances, nearest, *self.novelty(signs, answers)


def _stored_name(*fields: str) -> str:
    return "/".join(_STORED_AS.get(field, field) for field in fields)
