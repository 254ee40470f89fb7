"""What the novelty of a sample's objects says: has it drifted, does it hold strangers, does the model fit?

Novelty is an object's rank among held-out training objects. Its probit, the *strangeness*, is therefore
standard normal in a sample like those of training.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc, ndtr, ndtri

from lvqscope.core.arrays import Array

# Ordinary samples differ in their preparation and their classes. Testing against the novelty of the training
# data itself would flag every sample that is large enough.
_TOLERATED_DRIFT = 0.8
_FEWEST_TO_JUDGE = 5
_TOLERATED_FAR = 0.2
_FALSE_ALARMS = 0.01  # for a sample right at that share

_CHANCE_SHIFTS = 3  # in variances of the mean
_RESOLVED = 0.01  # ranks nearer than this to 0 or 1 rest on too few training objects

# The mixture: known objects shifted by the sample's preparation, and strangers some steps further out.
_BIN_EDGES = np.array([0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99])
_SHIFTS, _SHIFT_SPREAD = np.linspace(-1.5, 3, 46)[:, None, None], 0.25
_LARGE_SHIFT = 0.5  # is as plausible as any larger one, and leaves no way to tell strangers from the rest
_STRANGERS_STEPS = np.array([1.7, 2.2, 3, 4])[:, None, None, None]
_SHARES, _STRAY_SHARE = np.linspace(0, 0.6, 61), 0.03
_LEAST_EVIDENCE = 0.7  # log likelihood ratio against a few stray objects
_FEWEST_STRANGERS = 10
_ENOUGH_LABELS = 500  # with fewer, a known class can be ranked as strange, so the evidence must be stronger


class Strangers(NamedTuple):
    share: float
    variance: float


def is_unfamiliar(novelty: Array, far: Array) -> bool:
    """Have the sample's objects changed as a whole, or are clearly too many of them `far`?"""
    drifted = len(novelty) >= _FEWEST_TO_JUDGE and drift(novelty) > _TOLERATED_DRIFT
    return bool(drifted or bdtrc(far.sum() - 1, len(far), _TOLERATED_FAR) < _FALSE_ALARMS)


def drift(novelty: Array) -> float:
    """The objects' mean strangeness, less what chance explains; 0 if they look familiar."""
    if not len(novelty):
        return 0.0
    shift = max(float(ndtri(novelty.clip(_RESOLVED, 1 - _RESOLVED)).mean()), 0)
    return max(shift**2 - _CHANCE_SHIFTS / len(novelty), 0) ** 0.5


def strangers_among(novelty: Array, labels: float) -> Strangers:
    """The share of objects of no known class; 0 unless they stand apart from the sample's other objects.

    The ranks are only as exact as the number of independent `labels` behind them allows.
    """
    tally = np.bincount(np.searchsorted(_BIN_EDGES, novelty), minlength=len(_BIN_EDGES) + 1)
    fits = (_LOG_CHANCES @ tally).max(axis=0) * labels / (labels + len(novelty))
    shifts = np.abs(_SHIFTS[:, 0]).clip(max=_LARGE_SHIFT)
    fits[_SHIFTS.ravel() > _LARGE_SHIFT, 1:] = -np.inf
    evidence = (fits - (shifts / _SHIFT_SPREAD) ** 2 / 2).max(axis=0)
    gain = evidence.max() - evidence[_SHARES <= _STRAY_SHARE].max()
    share = _SHARES[evidence.argmax()]
    if gain < _LEAST_EVIDENCE * max(_ENOUGH_LABELS / labels, 1) or share * len(novelty) < _FEWEST_STRANGERS:
        return Strangers(0.0, 0.0)
    return Strangers(share, np.average((_SHARES - share) ** 2, weights=np.exp(evidence - evidence.max())))


def _log_chances() -> Array:
    """(steps, shifts, shares, bins): the chance of each bin of novelty."""
    edges = ndtri([0, *_BIN_EDGES, 1])
    known, strange = (np.diff(ndtr(edges - at)) for at in (_SHIFTS, _SHIFTS.clip(0) + _STRANGERS_STEPS))
    return np.log(known + _SHARES[:, None] * (strange - known))


_LOG_CHANCES = _log_chances()
