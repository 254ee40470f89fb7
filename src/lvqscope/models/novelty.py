"""How unlike the training objects an object is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lvqscope.core.arrays import Array

SIGNS = 3
"""Every classifier gives two signs of a new class, and then one of junk."""

_FAR_SHARE = 0.01
_KEPT_QUANTILES = 1001
# With few objects, a class's level leans on the common one, and the spreads on these usual values.
_PSEUDOCOUNT = 5
_FACTOR_PSEUDOCOUNT = 60
_USUAL_SPREADS = np.array([0.8, 0.4, 0.8])


@dataclass(frozen=True)
class NoveltyScale:
    """What the signs of novelty come to for held-out training objects."""

    levels: Array
    """(classes, 3): the usual signs of objects that are given each class."""
    spreads: Array
    quantiles: Array
    limit: float
    class_factors: Array | None = None
    """(classes, 3): on the spreads. Without them, much of a varied class would pass for strangers."""

    @classmethod
    def fit(cls, signs: Array, answers: Array, class_count: int, weights: ArrayLike = 1) -> "NoveltyScale":
        """`weights` say how much each sign counts."""
        common = np.median(signs, axis=0)
        levels = np.tile(common, (class_count, 1))
        for code in np.unique(answers):
            own = signs[answers == code]
            levels[code] += (np.median(own, axis=0) - common) * len(own) / (len(own) + _PSEUDOCOUNT)
        excess = signs - levels[answers]
        spreads = np.average(
            [np.quantile(excess, 0.95, axis=0), _USUAL_SPREADS],
            axis=0,
            weights=[len(signs), _PSEUDOCOUNT],
        )
        spreads, factors = np.maximum(spreads, 0.05), np.ones(levels.shape)
        for code in np.unique(answers):
            own = excess[answers == code]
            own_spreads = np.maximum(np.quantile(own, 0.95, axis=0), 0.05)
            factors[code] += (own_spreads / spreads - 1) * len(own) / (len(own) + _FACTOR_PSEUDOCOUNT)
        spreads = spreads / weights
        strangeness = _strangeness(excess / (spreads * factors[answers]))
        # Under a hundred objects, even the strangest is too ordinary, so an exponential tail is added.
        tail = max(0, -np.log(_FAR_SHARE * (len(signs) + 1)))
        limit = np.quantile(strangeness, 1 - _FAR_SHARE, method="weibull") + tail / 2
        quantiles = np.quantile(strangeness, np.linspace(0, 1, _KEPT_QUANTILES))
        return cls(levels, spreads, quantiles, float(limit), factors)

    def __call__(self, signs: Array, answers: Array) -> tuple[Array, Array]:
        """The share of held-out training objects that are less strange, and whether each object is far."""
        factors = 1 if self.class_factors is None else self.class_factors[answers]
        strangeness = _strangeness((signs - self.levels[answers]) / (self.spreads * factors))
        return np.searchsorted(self.quantiles, strangeness) / len(self.quantiles), strangeness > self.limit


def _strangeness(signs: Array) -> Array:
    # A new class shows a little in both of the first two signs. The third only has to catch junk.
    return np.maximum(signs[:, 0] + signs[:, 1], signs[:, 2])
