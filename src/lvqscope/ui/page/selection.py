"""Which object to ask about next."""

import math
from collections.abc import Callable, Container

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.models.distances import squared_euclidean
from lvqscope.models.settings import ClassifierSettings
from lvqscope.ui.page.gallery import Answers, Chosen, labelled
from lvqscope.ui.page.looks import Looks
from lvqscope.ui.page.opinion import Opinion
from lvqscope.ui.page.refitter import Refitter
from lvqscope.ui.page.varied import representatives

_SET_ASIDE = 0.05
_SURVEYED = 1_500
_SHORTLISTED = 1_000
_SWEPT = 2_000
_MOST_VARIED = 120
_WITHOUT_NEW_CLASS = 8

Pick = tuple[int, Chosen]


class Selector:
    """Varied objects first, then those that the model is least sure of, and now and then one at random.

    `refit` is slow and the picks are quick, and they may run in two threads.

    The random objects come from a part of the gallery that is set aside at the start. Drawing them from
    whatever is left would flatter the model, because the hard objects are the first to go.

    A refit takes the same time in a gallery of any size. It scores a fixed sample, the objects that were most
    doubtful last time, and the next stretch of the gallery, so that doubtful objects gather from all of it.
    """

    def __init__(
        self, read_features: Callable[[Array], Features], size: int, settings: ClassifierSettings, seed: int
    ) -> None:
        self.refitter = Refitter(read_features, settings, seed)
        self.opinion: Opinion | None = None
        rng = np.random.default_rng(seed)
        self.set_aside, self._others = np.split(rng.permutation(size), [round(size * _SET_ASIDE)])
        self._eligible = np.isin(np.arange(size), self._others)

        self.surveyed = np.sort(rng.permutation(size)[:_SURVEYED])
        self.refitter.hold(self.surveyed)
        features = self.refitter.features(self.surveyed)
        self.looks = Looks(features, seed)
        points = self.looks.points(features)
        distances = squared_euclidean(points, points)
        self._varied = self.surveyed[representatives(distances, self._eligible[self.surveyed], _MOST_VARIED)]

        self._doubtful = np.empty(0, dtype=int)
        self._exploring = True
        self._sweep = 0
        self._picks = 0

    def refit(self, answers: Answers) -> None:
        rows, labels = labelled(answers)
        firsts = np.unique(labels, return_index=True)[1]
        if len(firsts) < 2:
            self.opinion, self._exploring = None, True
            return
        swept = (self._sweep + np.arange(_SWEPT)) % len(self._eligible)
        self._sweep += _SWEPT
        at_hand = np.unique(np.concatenate([rows, self.surveyed, self._doubtful, swept]))
        self.refitter.hold(at_hand)
        opinion = Opinion(self.refitter, at_hand, rows, labels)
        candidates = np.setdiff1d(at_hand[self._eligible[at_hand]], list(answers))
        second, first = np.sort(opinion.probabilities(candidates), axis=1)[:, -2:].T
        self.opinion = opinion
        self._doubtful = candidates[np.argsort(first - second, kind="stable")[:_SHORTLISTED]]
        # A margin says nothing about a class that has not been seen, so variety lasts while classes turn up.
        self._exploring = len(rows) <= firsts.max() + _WITHOUT_NEW_CLASS

    def follow(self, confidence: Array) -> None:
        """In place of `refit`, for a model that is given: its `confidence` in each row."""
        order = np.argsort(confidence, kind="stable")
        self._doubtful, self._exploring = order[self._eligible[order]], False

    def pick(self, *taken: Container[object]) -> Pick | None:
        """The next row that is in none of `taken`, and why it was chosen."""
        self._picks += 1
        # The 4th, 9th, 16th...: a random label is nearly as good as any at first, and costs more later on.
        random_turn = self._picks > 1 and math.isqrt(self._picks) ** 2 == self._picks
        return (
            (self.draw(*taken) if random_turn else None)
            or (_first(self._varied, "varied", taken) if self._exploring else None)
            or _first(self._doubtful, "uncertain", taken)
            or _first(self._others, "varied", taken)
            or self.draw(*taken)
        )

    def draw(self, *taken: Container[object]) -> Pick | None:
        """The next random row that is in none of `taken`."""
        return _first(self.set_aside, "random", taken)


def _first(rows: Array, chosen: Chosen, taken: tuple[Container[object], ...]) -> Pick | None:
    free = (row for row in map(int, rows) if not any(row in some for some in taken))
    return next(((row, chosen) for row in free), None)
