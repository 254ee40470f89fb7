"""Train a first stage on inner folds, and then the second stage on its held-out answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from lvqscope.core.arrays import Array, subset
from lvqscope.core.metrics import balanced_accuracy
from lvqscope.models.context_fit import fit_context
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.interface import TrainingData
from lvqscope.models.scaling import Scaler
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import blocks, deal_groups
from lvqscope.models.two_stage import TwoStageClassifier

Fitted = TypeVar("Fitted", bound=TwoStageClassifier)

_FOLDS = 5


@dataclass(frozen=True)
class Labelled:
    """The labelled objects, as a first stage sees them. Arrays have a row for each, except `classes`."""

    classes: Array
    columns: JoinedColumns
    scaler: Scaler
    scaled: Array
    codes: Array
    groups: Array
    folds: Array
    ids: Array

    @classmethod
    def of(cls, data: TrainingData, pictures: Mapping[str, tuple[int, int]], seed: int) -> "Labelled":
        known = data.labels != ""
        classes, codes = np.unique(data.labels[known], return_inverse=True)
        columns = JoinedColumns.of(data.features, pictures)
        matrix = columns.joined(subset(data.features, known), slice(None))
        scaler = Scaler.fit(matrix)
        for rows in blocks(len(matrix)):
            matrix[rows] = scaler.transform(matrix[rows])
        groups, ids = data.groups[known], np.flatnonzero(known) if data.ids is None else data.ids[known]
        return cls(
            classes, columns, scaler, matrix, codes, groups, deal_groups(codes, groups, _FOLDS, seed), ids
        )

    def splits(self) -> list[tuple[Array, Array]]:
        """The training and the held-out rows of each fold."""
        held_out = (self.folds == fold for fold in np.unique(self.folds))
        return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in held_out]


def fit_two_stages(
    first_stage: Callable[[Labelled, ClassifierSettings, int], tuple[Fitted, Array]],
    data: TrainingData,
    settings: ClassifierSettings,
    seed: int,
    *,
    fold_pictures: bool = True,
    reliability: float | None = None,
) -> tuple[Fitted, Array]:
    """As `Classifier.fit`. `first_stage` gives a model without context, and its held-out probabilities."""
    labelled = Labelled.of(data, data.pictures if fold_pictures else {}, seed)
    return with_second_stage(*first_stage(labelled, settings, seed), labelled, data, settings, reliability)


def with_second_stage(
    model: Fitted,
    held_out: Array,
    labelled: Labelled,
    data: TrainingData,
    settings: ClassifierSettings,
    reliability: float | None = None,
) -> tuple[Fitted, Array]:
    """As `Classifier.fit`, from a first stage and its `held_out` probabilities for the labelled objects."""
    known = data.labels != ""
    probabilities = np.empty((len(known), len(labelled.classes)))
    probabilities[known] = held_out
    probabilities[~known] = model.classify(subset(data.features, ~known)).probabilities

    codes, answers = labelled.codes, held_out.argmax(axis=1)
    scores = {
        "accuracy": float(np.mean(answers == codes)),
        "balanced_accuracy": balanced_accuracy(codes, answers),
    }
    if data.samples is not None and settings.context == "auto":
        context, gains = fit_context(probabilities, data.samples, known, codes, labelled.folds, reliability)
        model, scores = replace(model, context=context), scores | gains
    return replace(model, summary=scores | model.summary), probabilities
