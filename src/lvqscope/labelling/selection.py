"""Which object to ask about next."""

from collections.abc import Callable, Container

import numpy as np

from lvqscope.arrays import Array, Features
from lvqscope.labelling.learner import Learner
from lvqscope.labelling.opinion import Opinion
from lvqscope.labelling.pool import Answers, Chosen, labelled
from lvqscope.labelling.varied import representatives, unlikeness

RANDOM_EVERY = 10
_SURVEYED = 1_500
_SHORTLISTED = 1_000
_SWEPT = 2_000
_MOST_VARIED = 120
_FEWEST_VARIED = 20
_WITHOUT_NEW_CLASS = 10


class Selector:
    """Varied objects first, then those with the smallest margin, and every tenth at random.

    `refit` is slow, `pick` is quick, and they may run in two threads.

    The random objects come from a tenth of the pool that is set aside at the start. Drawing them from
    whatever is left would flatter the model, because the hard objects are the first to go.

    A refit takes the same time in a pool of any size. It scores a fixed sample, the objects that were most
    doubtful last time, and the next stretch of the pool, so that doubtful objects gather from all of it.
    """

    def __init__(self, read_features: Callable[[Array], Features], size: int, seed: int) -> None:
        self.learner = Learner(read_features, seed)
        self.opinion: Opinion | None = None
        rng = np.random.default_rng(seed)
        self._set_aside, self._others = np.split(rng.permutation(size), [size // RANDOM_EVERY])
        self._eligible = np.isin(np.arange(size), self._others)

        self.surveyed = np.sort(rng.permutation(size)[:_SURVEYED])
        self.learner.hold(self.surveyed)
        distances = unlikeness(self.learner.features(self.surveyed))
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
        self.learner.hold(at_hand)
        opinion = Opinion(self.learner, at_hand, rows, labels)

        candidates = np.setdiff1d(at_hand[self._eligible[at_hand]], list(answers))
        second, first = np.sort(opinion.probabilities(candidates), axis=1)[:, -2:].T
        self.opinion = opinion
        self._doubtful = candidates[np.argsort(first - second, kind="stable")[:_SHORTLISTED]]
        # A margin says nothing about a class that has not been seen, so variety lasts while classes turn up.
        self._exploring = len(rows) < max(_FEWEST_VARIED, firsts.max() + 1 + _WITHOUT_NEW_CLASS)

    def pick(self, *taken: Container[object]) -> tuple[int, Chosen] | None:
        """The next row that is in none of `taken`, and why it was chosen."""
        self._picks += 1
        sources: list[tuple[Array, Chosen]] = [
            (self._set_aside if self._picks % RANDOM_EVERY == 0 else self._set_aside[:0], "random"),
            (self._varied if self._exploring else self._varied[:0], "varied"),
            (self._doubtful, "uncertain"),
            (self._others, "varied"),
            (self._set_aside, "random"),
        ]
        offers = ((int(row), chosen) for rows, chosen in sources for row in rows)
        return next((offer for offer in offers if not any(offer[0] in rows for rows in taken)), None)
