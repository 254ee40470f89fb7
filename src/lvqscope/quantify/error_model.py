"""How a classifier answers for each true class, and how well that is known. See docs/fractions.md."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import product
from typing import Self

import numpy as np
from scipy.special import gammaln, softmax

from lvqscope.core.arrays import Array, dense

_CONFIDENCE_EDGES = np.array([0.7, 0.95])
_NEGLIGIBLE = 0.002  # differences between smaller probabilities cannot have been calibrated

# Candidates for the two settings that smooth the confusions: how far the probabilities are believed, and how
# many labels per class that belief is worth.
_BELIEFS = 1 - np.array([0.002, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 1.0])
_STRENGTHS = np.geomspace(4, 1024, 9)
_USUAL_ERRORS = 0.5  # added to those seen and to those predicted

# A class is never known better than from its random labels, plus this much for the probabilities.
_FREE_LABELS = 3
_WORTH_OF_A_PICKED_LABEL = 0.1
_WORTH_OF_THE_CALIBRATION = 15  # in labels per class, against the table

# Candidates for the variation between samples, and a log-normal prior that decides where samples are few.
_VARIATIONS = np.geomspace(0.0001, 0.5, 23)
_TYPICAL_VARIATION, _VARIATION_SPREAD = 0.02, 1.0
# One sample cannot show any. Then only a new sample's own drift widens its intervals.
_VARIATION_OF_ONE_SAMPLE = 0.002


@dataclass(frozen=True)
class ErrorModel:
    """The fields are stored in model files, as float64 arrays under these names."""

    confidence_edges: Array
    """(levels - 1,): the top probabilities at which one level of confidence ends and the next begins."""
    confusions: Array
    """(classes, classes * levels): the chance of each answer, given the true class. Rows sum to 1."""
    mean_probabilities: Array
    """Like `confusions`: the mean probability that the classifier gave the class when it gave the answer."""
    support: Array
    """(classes,): how many independent labels each row of `confusions` is worth."""
    variation: Array
    """(classes,): how much each row differs between samples, as an intraclass correlation."""
    labels: Array
    """(classes,): like `support`, if the labels of one sample were independent."""

    @classmethod
    def fit(
        cls,
        held_out_probabilities: Array,
        label_codes: Array,
        samples: Array,
        unbiased: Array,
        typical_probabilities: Array,
        prompted: Array | bool = False,
    ) -> Self:
        """Learn from labelled objects that the classifier did not train on.

        Only `unbiased` labels are counted, because active learning picks the objects that are hard. The
        `typical_probabilities`, of objects that were not picked either, say what errors to expect. A label
        that was `prompted` by a guess is worth nothing, or confirming guesses would narrow the intervals.
        """
        classes = held_out_probabilities.shape[1]
        answers = _answers(held_out_probabilities[unbiased], _CONFIDENCE_EDGES)
        labels = label_codes[unbiased]
        counts = np.zeros((classes, classes * (len(_CONFIDENCE_EDGES) + 1)))
        np.add.at(counts, (labels, answers), 1)

        expected = _expected_counts(typical_probabilities)
        unprompted = ~np.broadcast_to(prompted, unbiased.shape)
        factors = _error_factors(held_out_probabilities[unprompted], label_codes[unprompted])
        confusions = _smoothed_confusions(counts, expected * factors)

        groups = dense(samples[unbiased]) * classes + labels
        if np.ptp(samples) > 0:
            variation = _variation(groups, labels, answers, confusions)
        else:
            variation = np.full(classes, _VARIATION_OF_ONE_SAMPLE)
        # Labels from one sample share that sample's quirks, and so are worth less than their number.
        labelled = counts.sum(axis=1)
        group_mates = np.bincount(labels, np.bincount(groups)[groups] - 1, classes) / np.maximum(labelled, 1)
        added = (
            _WORTH_OF_A_PICKED_LABEL * np.bincount(label_codes[unprompted & ~unbiased], minlength=classes)
            + _FREE_LABELS
        )
        support = labelled / (1 + variation * group_mates) + added
        mean_probabilities = expected / expected.sum(axis=0)
        return cls(_CONFIDENCE_EDGES, confusions, mean_probabilities, support, variation, labelled + added)

    def likelihoods(self, probabilities: Array) -> Array:
        """(objects, classes): how likely each object is under each class, up to a factor for each object.

        The table judges the answer, whatever the calibration. The probabilities only say how this object
        differs from others with the same answer, such as in which class came second. A table that rests on
        few labels is noisy, so it is mixed with the probabilities as they are.
        """
        per_probability = self.confusions / (self.mean_probabilities + _NEGLIGIBLE)
        trust = self.support.mean() / (self.support.mean() + _WORTH_OF_THE_CALIBRATION)
        usual = self.mean_probabilities @ (self.labels @ self.confusions)
        factors = per_probability.T**trust / usual ** (1 - trust)
        likelihoods = factors[_answers(probabilities, self.confidence_edges)]
        likelihoods *= probabilities + _NEGLIGIBLE
        return likelihoods

    def to_arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        """The inverse of `to_arrays`. Raises ValueError if the arrays are not those of an error model."""
        if "support" in arrays:
            arrays = {"labels": arrays["support"], **arrays}  # format 1 has no `labels`
        if missing := [field.name for field in fields(cls) if field.name not in arrays]:
            raise ValueError(f"the error model lacks {', '.join(missing)}")
        model = cls(*(np.asarray(arrays[field.name], np.float64) for field in fields(cls)))
        classes, levels = model.support.size, model.confidence_edges.size + 1
        shapes = [array.shape for array in model.to_arrays().values()]
        table = (classes, classes * levels)
        if shapes != [(levels - 1,), table, table, *[(classes,)] * 3]:
            raise ValueError("the error model's arrays do not fit together")
        positive = all(np.all((array > 0) & np.isfinite(array)) for array in model.to_arrays().values())
        if not (positive and np.allclose(model.confusions.sum(axis=1), 1)):
            raise ValueError("the error model holds impossible values")
        return model


def _answers(probabilities: Array, edges: Array) -> Array:
    """The predicted class times the number of confidence levels, plus the level."""
    return probabilities.argmax(axis=1) * (len(edges) + 1) + np.searchsorted(edges, probabilities.max(axis=1))


def _expected_counts(probabilities: Array) -> Array:
    """The table of true class against answer that calibrated probabilities predict. No cell is 0."""
    classes, levels = probabilities.shape[1], len(_CONFIDENCE_EDGES) + 1
    answers = _answers(probabilities, _CONFIDENCE_EDGES)
    expected = np.array([np.bincount(answers, column, classes * levels) for column in probabilities.T])
    # One more object per class, mostly recognised: the final model knows a class that no fold could learn.
    recognised = np.repeat(np.eye(classes), levels, axis=1) / levels
    return expected + 0.9 * recognised + 0.1 / (classes * levels)


def _error_factors(probabilities: Array, codes: Array) -> Array:
    """By class and answer: how much rarer the class's errors are than the probabilities predict.

    One calibration serves all classes, so it is too doubtful of a distinct class beside two look-alikes. That
    class would be sought among the others' objects. Picked labels count too, as both sides share their bias.
    """
    own = np.eye(probabilities.shape[1], dtype=bool)
    elsewhere = ~own[probabilities.argmax(axis=1)]
    seen, predicted = ((part * elsewhere).sum(axis=0) + _USUAL_ERRORS for part in (own[codes], probabilities))
    factors = np.where(own, 1, np.minimum(seen / predicted, 1)[:, None])
    return np.repeat(factors, len(_CONFIDENCE_EDGES) + 1, axis=1)


def _smoothed_confusions(counts: Array, expected: Array) -> Array:
    """The rows of `counts`, drawn towards `expected` and towards answers that ignore the class.

    Each way of doing so weighs as much as it explains the labels. Without this, noise in a large table would
    pass for an ability to tell classes apart.
    """
    calibrated = expected / expected.sum(axis=1, keepdims=True)
    blind = expected.sum(axis=0) / expected.sum()
    labelled = counts.sum(axis=1, keepdims=True)
    tables, evidence = [], []
    for belief, strength in product(_BELIEFS, _STRENGTHS):
        prior = strength * (belief * calibrated + (1 - belief) * blind)
        tables.append((counts + prior) / (labelled + strength))
        evidence.append(_log_rising(prior, counts) - _log_rising(strength, labelled))
    return np.average(tables, axis=0, weights=softmax(evidence))


def _variation(groups: Array, labels: Array, answers: Array, confusions: Array) -> Array:
    """For each class, the posterior mean of how much its answers differ between samples.

    A group is one class in one sample. Its objects' mean credit for their own class is compared with that in
    all other samples, so a class from a single sample says nothing and takes after the other classes.
    """
    classes = len(confusions)
    credit = confusions / confusions.sum(axis=0)
    spread = (confusions * credit**2).sum(axis=1) - (confusions * credit).sum(axis=1) ** 2 + 1e-12
    _, first, group, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    owner, earned = labels[first], credit[labels, answers]
    here = np.bincount(group, earned)
    elsewhere = np.bincount(labels, earned, classes)[owner] - here
    others = np.bincount(labels, minlength=classes)[owner] - sizes

    useful = (sizes > 1) & (others > 0)
    owner, here, elsewhere, sizes, others = (
        array[useful] for array in (owner, here, elsewhere, sizes, others)
    )
    surprise = (here / sizes - elsewhere / others) ** 2 / spread[owner]
    log_likelihood = np.empty((classes, len(_VARIATIONS)))
    for index, variation in enumerate(_VARIATIONS):
        expected = variation + (1 - variation) / sizes + 1 / others
        log_likelihood[:, index] = np.bincount(
            owner, -0.5 * (np.log(expected) + surprise / expected), classes
        )

    def posterior_mean(evidence: Array, typical: float) -> float:
        log_posterior = evidence - 0.5 * (np.log(_VARIATIONS / typical) / _VARIATION_SPREAD) ** 2
        return float(np.average(_VARIATIONS, weights=softmax(log_posterior)))

    common = posterior_mean(log_likelihood.sum(axis=0), _TYPICAL_VARIATION)
    return np.array([posterior_mean(evidence, common) for evidence in log_likelihood])


def _log_rising(start: Array, steps: Array) -> float:
    """The summed logarithms of rising factorials, of which a Dirichlet-multinomial likelihood is made."""
    return float((gammaln(start + steps) - gammaln(start)).sum())
