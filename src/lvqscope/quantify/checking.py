"""Check a sample: label a random part of it, and estimate the rest from that. See docs/checking.md.

This is prediction-powered inference in its stratified form. The model only sorts the objects into strata, by
its answer and its doubt, so a wrong model costs labels but biases nothing.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.quantify.class_counts import DEVIATIONS, ClassCounts

_DOUBT_EDGES = np.array([0.005, 0.03, 0.15])
# Labels that all agree with the model do not show that it makes no mistakes. In squared labels.
_UNSEEN_ERRORS = 2.0
_ERRORS_IN_DOUBT = 2.0  # what the model's doubt is worth, in errors, against labels that show fewer
_UNEXAMINED = 0.25  # of a label: what the model's word is worth for a stratum whose objects were all skipped


@dataclass(frozen=True)
class Strata:
    """Of one sample. Each array has a row for each stratum, unless it says otherwise."""

    members: Array
    """For each object, its stratum; −1 if it was labelled without having been drawn."""
    sizes: Array
    predicted: Array
    expected: Array
    """The mix of classes to expect before seeing the stratum's labels."""
    answers: Array
    """By class, the labels of the drawn objects."""
    certain: Array
    """For each class, all labels of the sample."""

    @classmethod
    def of(cls, predicted: Array, doubt: Array, labels: Array, drawn: Array, classes: int) -> Self:
        """`predicted` and `labels` are class codes, the latter −1 for none. `doubt` is 1 − confidence."""
        inside, answered = drawn | (labels < 0), drawn & (labels >= 0)
        kinds = predicted * (len(_DOUBT_EDGES) + 1) + np.searchsorted(_DOUBT_EDGES, doubt)
        members = np.full(len(labels), -1)
        _, first, members[inside], sizes = np.unique(kinds[inside], True, True, True)
        answers = np.zeros((len(sizes), classes))
        np.add.at(answers, (members[answered], labels[answered]), 1)

        wrong, foreseen = answered & (labels != predicted), doubt[answered].sum()
        # Unforeseen errors are expected in all strata, so that luck in one of them decides little.
        unforeseen = max(wrong.sum() - foreseen, 0) / max(answered.sum(), 1)
        # A model of a few hard labels doubts far more than it errs.
        made, feared = (np.bincount(members[answered], part[answered], len(sizes)) for part in (wrong, doubt))
        relief = np.minimum((made + _ERRORS_IN_DOUBT) / (feared + _ERRORS_IN_DOUBT), 1)
        claimed = np.bincount(members[inside], doubt[inside]) / sizes
        errors = np.minimum(relief * claimed + unforeseen, 0.5)[:, None]
        own = np.eye(classes)[predicted[inside][first]]
        usual = (np.bincount(predicted, minlength=classes) + 1) / len(predicted)
        rivals = (1 - own) * (usual + np.bincount(labels[wrong], minlength=classes))
        expected = own * (1 - errors) + errors * rivals / rivals.sum(axis=1, keepdims=True).clip(min=1e-12)

        certain = np.bincount(labels[labels >= 0], minlength=classes).astype(float)
        return cls(members, sizes, predicted[inside][first], expected, answers, certain)

    def counts(self) -> ClassCounts:
        """Each stratum's unlabelled objects are taken to be like its drawn ones."""
        labels, classes = self.answers.sum(axis=1), len(self.certain)
        mixes = np.where(labels[:, None] > 0, self.answers / np.maximum(labels, 1)[:, None], self.expected)
        best = self.certain + (self.sizes - labels) @ mixes
        wary, (weights, unseen) = self._wary_mixes(), self._weights(labels)
        covariance = np.diag(weights @ wary) - (wary.T * weights) @ wary
        covariance += unseen.sum() * (classes * np.eye(classes) - 1) / max(classes - 1, 1)
        return ClassCounts(self.certain, best, best, covariance)

    def allocation(self, within: float, counted: Array) -> Array:
        """How many labels each stratum needs for every `counted` class's interval to be ± `within`.

        One label at a time goes where it narrows the widest interval most, which ends at Neyman's allocation.
        A stratum's own errors do not draw labels to it. Those that showed some would be thinned out by more
        labels and the lucky ones left alone, so errors would seem rarer than they are.
        """
        best = self.counts().best[counted]
        total = max(best.sum(), 1)
        seen, expected = (
            _spreads(mixes[:, counted], best / total) for mixes in (self._wary_mixes(), self.expected)
        )

        def variances(labels: Array, spreads: Array) -> Array:
            weights, unseen = self._weights(labels)
            return weights[:, None] * spreads + unseen[:, None]

        labels = np.maximum(self.answers.sum(axis=1), 1)
        while (by_class := variances(labels, seen).sum(axis=0)).max() > (within * total / DEVIATIONS) ** 2:
            gains = variances(labels, expected) - variances(np.minimum(labels + 1, self.sizes), expected)
            labels[gains[:, by_class.argmax()].argmax()] += 1
        return labels.astype(int)

    def chances(self) -> Array:
        """For each object, the chance that it had of getting a label. 1 if it had one before the draw."""
        return np.append(self.answers.sum(axis=1) / self.sizes, 1)[self.members]

    def _wary_mixes(self) -> Array:
        """For the variance: a mistake is as common as the labels show, or as expected if that is more."""
        labels = np.maximum(self.answers.sum(axis=1, keepdims=True), 1)
        is_answer = np.arange(len(self.certain)) == self.predicted[:, None]
        weights = np.maximum(self.answers, self.expected * np.where(is_answer, 1, labels))
        return weights / weights.sum(axis=1, keepdims=True)

    def _weights(self, labels: Array) -> tuple[Array, Array]:
        """With so many `labels`: the factor on one object's variance, and the variance from unseen errors."""
        worth = np.maximum(labels, _UNEXAMINED)
        weights = self.sizes * (self.sizes - labels) / worth
        return weights, _UNSEEN_ERRORS * weights / worth * self.sizes / max(self.sizes.sum(), 1)


def _spreads(mixes: Array, shares: Array) -> Array:
    """For each stratum and class, the variance that one object adds to the class's share of the sum."""
    inside = mixes.sum(axis=1, keepdims=True)
    return mixes * (1 - 2 * shares) + shares**2 * inside - (mixes - shares * inside) ** 2
