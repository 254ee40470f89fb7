"""How many objects of some classes a sample may hold, given its tally of answers. See docs/fractions.md.

A set of classes has a score: a weighted sum of the tally. Supposing that the set has m objects fixes the
score's mean and variance, and the interval is every m at which the observed score is no surprise.

Arrays are indexed by sample (s), set of classes (g), class (c) and answer (a).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.quantify.error_model import ErrorModel

_DEVIATIONS = 1.96
_CONTINUITY = 0.25  # objects; the normal distribution is too narrow for a class with one or two members
_SURPRISE = 0.2  # share of a sample that may belong to classes that the estimate does not suggest
_UNSEEN_ANSWERS = 1.0  # per class: a few labels without an error do not show that there are no errors
_MIX_VARIANCE = 0.5  # of the largest possible; that of a Dirichlet distribution whose parameters sum to 1
_BISECTIONS = 24


class _Side(NamedTuple):
    """What one object inside, or one outside, each set adds to its score. All are (s, g)."""

    mean: Array
    own_variance: Array
    shared_variance: Array
    """Common to all these objects, because their confusions and their mix are not known exactly."""
    drift: Array
    """The standard deviation of `mean` between samples."""

    def variance(self, objects: Array) -> Array:
        return objects * self.own_variance + objects**2 * self.shared_variance


def count_intervals(tallies: Array, counts: Array, errors: ErrorModel, sets: Array) -> tuple[Array, Array]:
    """The 95% interval, in whole objects, as two (s, g) arrays.

    `tallies` is (s, a), `counts` (s, c) is the best estimate, and `sets` (g, c) is 1 for members, else 0.
    """
    size = tallies.sum(axis=1, keepdims=True)
    mix = (1 - _SURPRISE) * shares(counts) + _SURPRISE / counts.shape[1]
    weights = sets @ _answer_weights(size, mix, errors)
    inside, outside = (_side(members, weights, counts, mix, errors) for members in (sets, 1 - sets))
    slope = np.maximum(inside.mean - outside.mean, 1e-12)
    score = np.einsum("sga,sa->sg", weights, tallies)
    centre = np.clip((score - size * outside.mean) / slope, 0, size)

    def accepts(count: Array) -> Array:
        # A sample's quirk, such as a weak stain, may push the scores on both sides the same way.
        drift = count * inside.drift + (size - count) * outside.drift
        variance = inside.variance(count) + outside.variance(size - count) + drift**2
        return slope * (np.abs(count - centre) - _CONTINUITY) <= _DEVIATIONS * np.sqrt(variance)

    fewest = np.ceil(_furthest(accepts, centre, np.zeros_like(size)))
    most = np.floor(_furthest(accepts, centre, size))
    # The set of all classes and the empty set have nothing to be confused with.
    return np.where(sets.all(axis=1), size, fewest), np.where(sets.any(axis=1), most, 0)


def shares(weights: Array) -> Array:
    """Weights over their sum along the last axis; equal shares where all are 0."""
    weights = weights + 1e-12
    return weights / weights.sum(axis=-1, keepdims=True)


def _answer_weights(size: Array, mix: Array, errors: ErrorModel) -> Array:
    """(s, c, a): the best linear predictor of the class counts from the tallies, for mixes around `mix`."""
    confusions = errors.confusions
    mix_covariance = _MIX_VARIANCE * mix[:, :, None] * (np.eye(len(confusions)) - mix[:, None])
    cross_covariance = mix_covariance @ confusions
    noise = mix / np.maximum(size, 1) + mix**2 * (1 / errors.support + errors.variation)
    answer_covariance = confusions.T @ (cross_covariance - noise[:, :, None] * confusions)
    diagonal = np.arange(confusions.shape[1])
    answer_covariance[:, diagonal, diagonal] += noise @ confusions
    # Shares sum to 1, which makes their covariance singular; a constant mends that and changes no weight.
    return np.linalg.solve(answer_covariance + 1, cross_covariance.mT).mT


def _side(members: Array, weights: Array, counts: Array, mix: Array, errors: ErrorModel) -> _Side:
    support = errors.support[:, None]
    wary = (support * errors.confusions + _UNSEEN_ANSWERS / weights.shape[2]) / (support + _UNSEEN_ANSWERS)
    means = weights @ errors.confusions.T
    variances = np.maximum(weights**2 @ wary.T - (weights @ wary.T) ** 2, 0)

    likely, possible = shares(members * (counts[:, None] + 1e-3)), shares(members * mix[:, None])
    mean = (likely * means).sum(axis=2)
    from_mix = _MIX_VARIANCE * (possible * (means - mean[..., None]) ** 2).sum(axis=2)
    by_class = likely**2 * variances
    return _Side(
        mean,
        own_variance=(likely * variances).sum(axis=2),
        shared_variance=by_class @ (1 / errors.support) + from_mix,
        drift=np.sqrt(by_class @ errors.variation),
    )


def _furthest(accepts: Callable[[Array], Array], start: Array, end: Array) -> Array:
    """The accepted value nearest to `end`, by bisection from an accepted `start`."""
    start = np.where(accepts(end), end, start)
    for _ in range(_BISECTIONS):
        middle = (start + end) / 2
        accepted = accepts(middle)
        start, end = np.where(accepted, middle, start), np.where(accepted, end, middle)
    return start
