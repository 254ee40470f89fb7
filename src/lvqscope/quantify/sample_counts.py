"""One sample's counts from its labels and from the model's answers, with the strangers set apart."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.quantify.class_counts import ClassCounts, estimate_counts
from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.unfamiliar import drift, strangers_among

_ORDINARY = 0.8  # in novelty; above it, strangers would pass for a class that the sample holds


@dataclass(frozen=True)
class Answers:
    """What a model says about some objects. Each array has a row for each."""

    probabilities: Array
    """Of the first stage."""
    with_context: Array | None
    """The class that each was finally given, if the model uses context."""
    novelty: Array
    far: Array

    @property
    def codes(self) -> Array:
        return self.probabilities.argmax(axis=1) if self.with_context is None else self.with_context

    def __getitem__(self, rows: Array) -> Self:
        with_context = None if self.with_context is None else self.with_context[rows]
        return type(self)(self.probabilities[rows], with_context, self.novelty[rows], self.far[rows])


def count_sample(unlabelled: Answers, labelled: Array, errors: ErrorModel, classes: Array) -> ClassCounts:
    """`labelled` counts the sample's other objects by `classes`, which start with those of the model.

    If `unknown_class` is among the `classes`, it gets the objects that fit no other.
    """
    counts = ClassCounts.exactly(labelled)
    if UNKNOWN_CLASS in classes:
        strangers, unknown = _strangers(unlabelled, errors, classes)
        counts, unlabelled = counts + unknown, unlabelled[~strangers]
    known = labelled[: len(errors.support)]
    return counts + estimate_counts(
        unlabelled.probabilities, errors, known, unlabelled.with_context, drift(unlabelled.novelty)
    )


def _strangers(answers: Answers, errors: ErrorModel, classes: Array) -> tuple[Array, ClassCounts]:
    """Which objects count as `unknown_class`, and their counts. Debris may look as strange as it likes."""
    codes = answers.codes
    candidates = np.flatnonzero((classes != NOT_AN_OBJECT)[codes])
    novelty = answers.novelty[candidates]
    share, variance = strangers_among(novelty, _labels_behind(codes[candidates], novelty, errors.support))
    rows = candidates[np.argsort(-novelty, kind="stable")[: round(share * len(candidates))]]
    unknown = (classes == UNKNOWN_CLASS).astype(float)
    # If there are fewer, the classes that they were taken from have more.
    move = unknown - np.bincount(codes[rows], minlength=len(classes)) / max(len(rows), 1)
    covariance = variance * len(candidates) ** 2 * np.outer(move, move)
    counts = ClassCounts(np.zeros(len(classes)), len(rows) * unknown, len(rows) * unknown, covariance)
    return np.isin(np.arange(len(codes)), rows), counts


def _labels_behind(codes: Array, novelty: Array, support: Array) -> float:
    """How many labels say what is ordinary in this sample. Those of classes that it lacks say nothing."""
    ordinary = np.bincount(codes[novelty < _ORDINARY], minlength=len(support))
    return float(ordinary.sum() ** 2 / (ordinary**2 / support).sum() if ordinary.any() else support.sum())
