"""How good the model is, and whether more labels still improve it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv

from lvqscope.core.arrays import Array
from lvqscope.ui.page.gallery import Answers, labelled
from lvqscope.ui.page.refitter import Refitter
from lvqscope.ui.page.selection import Selector

_FOLDS = 5
_FEWEST_TESTED = 5
_FEWEST_RECENT = 30
_RECENT_PER_CLASS = 3
_SMALL_GAIN = 0.003


@dataclass(frozen=True)
class Accuracy:
    share: float
    low: float
    high: float
    tested: int


@dataclass(frozen=True)
class Gain:
    share: float
    """The accuracy that the most recent labels added, on the unlabelled objects."""
    labels: int
    """How many those are."""
    enough: bool


def estimate_accuracy(refitter: Refitter, answers: Answers) -> Accuracy | None:
    """The share of the randomly drawn objects that a model gets right without having seen their labels.

    The other objects were chosen for being hard, so they only train.
    """
    rows, labels = labelled(answers)
    drawn = np.flatnonzero([answers[row].chosen == "random" for row in rows])
    if len(drawn) < _FEWEST_TESTED:
        return None
    right = 0
    for tested in np.array_split(drawn, _FOLDS):
        predicted = refitter.predict(np.delete(rows, tested), np.delete(labels, tested), rows[tested])
        right += int(np.sum(predicted == labels[tested]))
    return _accuracy(right, len(drawn))


def accuracy_of_given_model(predicted: Array, answers: Answers) -> Accuracy | None:
    """The same for a model that has seen none of the labels. It has `predicted` each row."""
    hits = [
        predicted[row] == label for row, (label, chosen) in answers.items() if label and chosen == "random"
    ]
    return _accuracy(sum(hits), len(hits)) if len(hits) >= _FEWEST_TESTED else None


def _accuracy(right: int, tested: int) -> Accuracy:
    wrong = tested - right
    # Clopper and Pearson's interval holds for few objects and for shares near one.
    low = betaincinv(right, wrong + 1, 0.025) if right else 0.0
    high = betaincinv(right + 1, wrong, 0.975) if wrong else 1.0
    return Accuracy(right / tested, float(low), float(high), tested)


def estimate_gain(selector: Selector, answers: Answers) -> Gain | None:
    """What the last half of the labels did for the unlabelled objects. `selector` was refitted to `answers`.

    The random labels are far too few to show a gain of one point. But accuracy changes only where an answer
    does, and the present model knows how much likelier its answer is than the one it replaced.
    """
    rows, labels = labelled(answers)
    recent = len(rows) // 2
    unlabelled: Array = np.setdiff1d(selector.surveyed, rows)
    if selector.opinion is None or not len(unlabelled):
        return None
    classes = selector.opinion.model.classes
    if recent < max(_FEWEST_RECENT, _RECENT_PER_CLASS * len(classes)):
        return None
    before = np.searchsorted(classes, selector.refitter.predict(rows[:-recent], labels[:-recent], unlabelled))
    now = selector.opinion.probabilities(unlabelled)
    share = float(np.mean(now.max(axis=1) - now[np.arange(len(now)), before]))
    return Gain(share, recent, share < _SMALL_GAIN)
