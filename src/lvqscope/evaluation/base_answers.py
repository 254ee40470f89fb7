"""The HLVQ paper's first stage: a base answer with a reliability, and each sample's class frequencies."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from lvqscope.core.arrays import Array
from lvqscope.models.context import reliable_counts
from lvqscope.models.lvq.discriminant import HierarchicalDiscriminant
from lvqscope.models.splits import deal_groups

_INNER_FOLDS = 4
_EM_ROUNDS = 50


@dataclass(frozen=True)
class BaseAnswers:
    """One row for each object, except `frequencies` and `usable`, which have one for each sample."""

    probabilities: Array
    reliable: Array
    frequencies: Array
    usable: Array
    """Whether a sample has enough reliable objects and classes to give its other objects a context."""

    @property
    def predicted(self) -> Array:
        return self.probabilities.argmax(axis=1)


def held_out_base_answers(
    features: Array,
    codes: Array,
    samples: Array,
    groups: Array,
    train: Array,
    class_count: int,
    reliability: float,
    precision: float | None,
    seed: int,
) -> BaseAnswers:
    """Context for all objects, from the labels of the objects where `train` is true and no others.

    Training objects get out-of-fold probabilities, so that they look as uncertain as new objects will. With
    `precision`, the threshold is the lowest at which that share of the reliable training answers is right.
    """
    rows = np.flatnonzero(train)
    scores = (
        HierarchicalDiscriminant(class_count).fit(features[rows], codes[rows]).predict_log_proba(features)
    )
    inner = deal_groups(codes[rows], groups[rows], _INNER_FOLDS, seed)
    for fold in np.unique(inner) if inner.any() else ():
        fitted, held = rows[inner != fold], rows[inner == fold]
        model = HierarchicalDiscriminant(class_count).fit(features[fitted], codes[fitted])
        scores[held] = model.predict_log_proba(features[held])
    probabilities = softmax(scores / _temperature(scores[rows], codes[rows]), axis=1)
    if precision is not None:
        reliability = threshold_for(precision, probabilities[rows], codes[rows])
    return base_answers_from(probabilities, samples, reliability)


def paper_base_answers(
    features: Array, codes: Array, samples: Array, class_count: int, reliability: float
) -> BaseAnswers:
    """As in the paper: the base classifier is scored on its own training data. Code −1 is no label."""
    known = codes >= 0
    model = HierarchicalDiscriminant(class_count).fit(features[known], codes[known])
    return base_answers_from(np.exp(model.predict_log_proba(features)), samples, reliability)


def base_answers_from(probabilities: Array, samples: Array, reliability: float) -> BaseAnswers:
    reliable, counts, usable = reliable_counts(probabilities, samples, reliability)
    return BaseAnswers(
        probabilities, reliable, counts / np.maximum(counts.sum(axis=1, keepdims=True), 1), usable
    )


def threshold_for(precision: float, probabilities: Array, codes: Array) -> float:
    """The lowest reliability from which on `precision` of the answers are right; infinite if none."""
    reliabilities = probabilities.max(axis=1)
    order = np.argsort(-reliabilities, kind="stable")
    right = np.cumsum(probabilities.argmax(axis=1)[order] == codes[order]) / np.arange(1, len(order) + 1)
    # A threshold takes all objects of equal reliability or none of them.
    last_of_equals = np.diff(reliabilities[order], append=-1) < 0
    return float(reliabilities[order][(right >= precision) & last_of_equals].min(initial=np.inf))


def reestimate_priors(probabilities: Array, samples: Array, priors: Array) -> Array:
    """Probabilities after each sample's own class frequencies are found by EM (Saerens et al. 2002)."""
    likelihoods = probabilities / np.where(priors > 0, priors, np.inf)
    for _ in range(_EM_ROUNDS):
        sums = np.stack([np.bincount(samples, column) for column in probabilities.T], axis=1)
        probabilities = likelihoods * sums[samples]
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    return probabilities


def _temperature(scores: Array, codes: Array) -> float:
    # An object whose class the model never saw says nothing about the temperature.
    seen = np.isfinite(scores[np.arange(len(codes)), codes])
    scores, codes = scores[seen], codes[seen]
    if not len(codes):
        return 1.0

    def loss(log_temperature: float) -> float:
        return -log_softmax(scores / np.exp(log_temperature), axis=1)[np.arange(len(codes)), codes].mean()

    return float(np.exp(minimize_scalar(loss, bounds=(-2, 8), method="bounded", options={"xatol": 0.01}).x))
