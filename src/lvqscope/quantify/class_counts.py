"""How many objects of each class a sample holds, given the classifier's answers. See docs/fractions.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.quantify.error_model import ErrorModel

DEVIATIONS = 1.96
"""To either side, in a 95% interval."""

_PRIOR_OBJECTS = 1.5  # spread over the classes; keeps a weak classifier's estimate off the extremes
_EM_STEPS = 40
_LEAVE_ONE_OUT_STEPS = 4
_UNSEEN_ERRORS = 1.5  # variance for each class: labels without an error do not show that there are none
_CONFIDENT_ERRORS = 0.02  # the rate of such errors that varies between samples, like any other
_VARIATION_PER_SQUARED_DRIFT = 0.04
_HALVING_DRIFT = 0.5  # drift blurs the probabilities, which would pass for a change of the mix
_CAUTION = 0.35  # a correction is halved if its square is this share of its variance
_CONTEXT_TOLERANCE = 4.0  # in log likelihood


@dataclass(frozen=True)
class ClassCounts:
    """What is known of the numbers of objects in one sample. Each axis runs over the classes."""

    certain: Array
    """The labelled objects, which the other fields include."""
    best: Array
    """The numbers to report."""
    mean: Array
    covariance: Array

    @classmethod
    def exactly(cls, labelled: Array) -> Self:
        return cls(labelled, labelled, labelled, np.zeros((len(labelled), len(labelled))))

    @classmethod
    def averaged(cls, moments: Sequence["ClassCounts"]) -> Self:
        """Moments of a video mostly show the same cells, so their mean is no surer than one of them."""
        fields = zip(*(vars(counts).values() for counts in moments), strict=True)
        return cls(*(np.mean(field, axis=0) for field in fields))

    def scaled(self, factor: float) -> "ClassCounts":
        return ClassCounts(
            factor * self.certain, factor * self.best, factor * self.mean, factor**2 * self.covariance
        )

    def __add__(self, other: "ClassCounts") -> "ClassCounts":
        """The counts of two independent parts of a sample. `other` may lack the last classes."""
        lacking = 0, len(self.best) - len(other.best)
        parts = zip(vars(self).values(), vars(other).values(), strict=True)
        return ClassCounts(*(own + np.pad(added, lacking) for own, added in parts))


def estimate_counts(
    probabilities: Array,
    errors: ErrorModel,
    labelled: Array,
    with_context: Array | None = None,
    drift: float = 0.0,
) -> ClassCounts:
    """The counts among a sample's unlabelled objects, from their first-stage `probabilities`.

    `labelled` counts the sample's other objects, which hint at its mix. If the model uses context,
    `with_context` is the class that it finally gave each object. `drift` is how much stranger the objects
    look than those of training, in standard deviations.
    """
    classes = len(errors.support)
    if classes == 1 or not len(probabilities):
        counts = np.full(classes, float(len(probabilities)))
        return ClassCounts(np.zeros(classes), counts, counts, np.zeros((classes, classes)))
    variation = np.maximum(errors.variation, _VARIATION_PER_SQUARED_DRIFT * drift**2)
    # However large a sample is, it cannot say more than the confusions are known.
    weight = _PRIOR_OBJECTS * (1 + len(probabilities) * (1 / errors.support.sum() + variation.mean()))
    prior = labelled + weight * errors.labels / errors.labels.sum()

    likelihoods = errors.likelihoods(probabilities)
    posteriors = _posteriors(likelihoods, prior, start=probabilities.sum(axis=0))
    covariance = _covariance(posteriors, prior, 1 / errors.support + variation)

    answers = probabilities.argmax(axis=1) if with_context is None else with_context
    plain = np.bincount(answers, minlength=classes)
    correction = posteriors.sum(axis=0) - plain
    withheld = correction * (1 - 0.5 ** ((drift / _HALVING_DRIFT) ** 2))
    mean = plain + correction - withheld
    corrected = mean if with_context is None else _towards_context(mean, plain, likelihoods)
    best = whole_objects(_as_far_as_sure(plain, corrected, covariance))
    covariance += _unseen_errors(mean, errors.labels, variation) + np.outer(withheld, withheld) / 4
    return ClassCounts(np.zeros(classes), best, mean, covariance)


def whole_objects(counts: Array) -> Array:
    """The nearest whole numbers with the same sum, by the largest remainders."""
    whole = np.floor(counts)
    whole[np.argsort(whole - counts, kind="stable")[: round(counts.sum() - whole.sum())]] += 1
    return whole


def _posteriors(likelihoods: Array, prior: Array, start: Array) -> Array:
    """Each object's chance of each class, under the mix that EM finds for the sample."""
    counts = start
    for _ in range(_EM_STEPS):
        mix = counts + prior
        counts = mix * ((1 / (likelihoods @ mix)) @ likelihoods)
    posteriors = likelihoods * (counts + prior)
    # EM lets a doubtful object vouch for its own class, which conjures up classes that are absent.
    for _ in range(_LEAVE_ONE_OUT_STEPS):
        posteriors /= posteriors.sum(axis=1, keepdims=True)
        np.subtract(posteriors.sum(axis=0) + prior, posteriors, out=posteriors)
        posteriors *= likelihoods
    posteriors /= posteriors.sum(axis=1, keepdims=True)
    return posteriors


def _covariance(posteriors: Array, prior: Array, shared: Array) -> Array:
    """Of the counts, by linear response: an error in them shifts the mix, which shifts them further.

    `shared` is, for each class, the part of one object's variance that all its objects have in common,
    because their confusions are not known exactly.
    """
    counts, pairs = posteriors.sum(axis=0), posteriors.T @ posteriors
    chance = np.diag(counts) - pairs
    systematic = (posteriors.T * (posteriors @ (counts * shared))) @ posteriors - (pairs * shared) @ pairs
    response = np.linalg.inv(np.eye(len(counts)) - chance / (counts + prior))
    return response @ chance + response @ systematic @ response.T


def _unseen_errors(counts: Array, labels: Array, variation: Array) -> Array:
    """The covariance from confident mistakes that were too rare to show among the labels."""
    classes = len(counts)
    moves = (1 - classes * np.eye(classes)) / (classes - 1)  # from one class, evenly to the others
    return (moves * counts**2 * (_UNSEEN_ERRORS / labels**2 + _CONFIDENT_ERRORS * variation)) @ moves


def _towards_context(counts: Array, suggested: Array, likelihoods: Array) -> Array:
    """Adopt the counts made with context, as far as they explain the objects' looks equally well.

    Context tells look-alikes apart, but misleads in a sample whose mix is of a new kind.
    """
    own, other = (np.log(likelihoods @ (mix + 0.5 / len(mix))).sum() for mix in (counts, suggested))
    return counts + np.exp(min(other - own, 0) / _CONTEXT_TOLERANCE) * (suggested - counts)


def _as_far_as_sure(plain: Array, corrected: Array, covariance: Array) -> Array:
    """Shrink the correction, as James and Stein do: one that is mostly noise is worse than none.

    Each principal axis of the noise shrinks on its own, or a clear part would carry doubtful ones along.
    """
    variances, axes = np.linalg.eigh((covariance + covariance.T) / 2)
    parts = (corrected - plain) @ axes
    counts = np.maximum(plain + axes @ (parts**3 / (parts**2 + _CAUTION * np.maximum(variances, 1e-9))), 0)
    return counts * plain.sum() / counts.sum()
