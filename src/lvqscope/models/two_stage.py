"""What the LVQ and kernel classifiers share: scaled columns, a scale of novelty, and the second stage."""

import json
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.models.context import ContextStage
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.interface import Classifier, Evidence
from lvqscope.models.novelty import NoveltyScale
from lvqscope.models.scaling import Scaler
from lvqscope.models.splits import blocks
from lvqscope.models.storage import arrays_of, fields_from


@dataclass(frozen=True)
class TwoStageClassifier(Classifier):
    """A subclass adds the fields of its first stage. Applying one needs neither scikit-learn nor Numba."""

    PARTS: ClassVar[Mapping[str, type]] = {
        "columns": JoinedColumns,
        "scaler": Scaler,
        "novelty": NoveltyScale,
        "context": ContextStage,
    }
    """The fields that are dataclasses of arrays. The others, but for the summary, are arrays."""

    classes: Array
    columns: JoinedColumns
    scaler: Scaler
    novelty: NoveltyScale
    column_relevances: Array
    context: ContextStage | None
    summary: dict[str, Any]
    """What was chosen, and the scores on inner held-out folds."""

    @abstractmethod
    def _first_stage(self, scaled: Array) -> tuple[Array, Array, Array, Array]:
        """The first three fields of `Evidence`, and the signs of novelty."""

    @classmethod
    @abstractmethod
    def _check_arrays(cls, arrays: Mapping[str, Array]) -> None:
        """Raise a ValueError that names the fault, unless the arrays are whole and consistent."""

    def classify(self, features: Features) -> Evidence:
        stages = map(self._first_stage, self._scaled_blocks(features))
        probabilities, distances, nearest, signs = map(np.concatenate, zip(*stages, strict=True))
        return Evidence(probabilities, distances, nearest, *self.novelty(signs, distances.argmin(axis=1)))

    @property
    def uses_context(self) -> bool:
        return self.context is not None

    def apply_context(self, probabilities: Array, samples: Array) -> Array:
        return probabilities if self.context is None else self.context(probabilities, samples)

    @property
    def relevances(self) -> dict[str, Array]:
        return self.columns.by_component(self.column_relevances)

    def to_arrays(self) -> dict[str, Array]:
        return arrays_of(vars(self) | {"summary": json.dumps(self.summary)})

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        cls._check_arrays(arrays)
        return cls(**fields_from(arrays, cls, cls.PARTS) | {"summary": json.loads(arrays["summary"].item())})

    def _scaled_blocks(self, features: Features) -> Iterator[Array]:
        for rows in blocks(self.columns.count(features)):
            yield self.scaler.transform(self.columns.joined(features, rows))
