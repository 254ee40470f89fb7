"""Objects of a class may settle together, as dead sperm do, and then say less than their number suggests."""

import numpy as np
from scipy.special import ndtri, stdtrit

from lvqscope.core.arrays import Array, dense

_UPPER_TAIL = 0.975
_EVEN_FRAMES = 1
"""So many imagined frames without clustering join the real ones, of which there may be just two."""


def design_effects(frames: Array, codes: Array, counted: Array) -> Array:
    """For each `counted` class, the variance of its share over that of independent objects; at least 1.

    Each object has its frame and its class. The variance is that of a cluster sample's ratio estimator.
    """
    kept = (codes >= 0) & counted[codes]
    frames = dense(frames[kept])
    count = frames.max(initial=-1) + 1
    if count < 2:
        return np.ones(counted.sum())
    places = frames * len(counted) + codes[kept]
    tallies = np.bincount(places, minlength=count * len(counted)).reshape(count, -1)[:, counted]
    sizes = tallies.sum(axis=1, keepdims=True)
    shares = tallies.sum(axis=0) / sizes.sum()
    # A large frame draws the common share towards its own, which hides some of its deviation.
    between = (np.square(tallies - sizes * shares) / (1 - sizes / sizes.sum())).sum(axis=0)
    effects = between / np.maximum(sizes.sum() ** 2 / (sizes.sum() - 1) * shares * (1 - shares), 1e-9)
    freedom = count - 1 + _EVEN_FRAMES
    excess = np.maximum(effects - 1, 0) * (count - 1) / freedom
    # Few frames measure it roughly, which Student's t allows for.
    return 1 + excess * (stdtrit(freedom, _UPPER_TAIL) / ndtri(_UPPER_TAIL)) ** 2
