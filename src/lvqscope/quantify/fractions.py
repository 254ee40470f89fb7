"""From a sample's counts to its class fractions and their 95% intervals. See docs/fractions.md."""

from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtr

from lvqscope.core.arrays import Array
from lvqscope.quantify.class_counts import DEVIATIONS, ClassCounts

_OVERHANG = 0.5  # in objects and in deviations; lets the ends of an interval reach what is just possible
_LEAST_CONCENTRATION = 0.1
_CONTINUITY = 0.1  # objects
_FIXED_TOTAL = 0.05  # below this variance, a fraction moves in steps of one object
_MOSTLY_UNCOUNTED = 0.9


class Fractions(NamedTuple):
    """Each has a value for each class: NaN if it is not counted, or if the sample has nothing to count."""

    fraction: Array
    low: Array
    high: Array
    whole_low: Array
    """With the counting error: for the whole ejaculate or probe, of which the objects are a random part."""
    whole_high: Array


def fractions_of(
    counts: ClassCounts, counted: Array, trusted: bool = True, clustering: Array | float = 1.0
) -> Fractions:
    """Each class's share of the `counted` classes. If not `trusted`, only labels narrow the intervals.

    `clustering` is as `design_effects` gives it.
    """
    results = np.full((len(Fractions._fields), len(counted)), np.nan)
    certain, best, mean = counts.certain[counted], counts.best[counted], counts.mean[counted]
    covariance = counts.covariance[np.ix_(counted, counted)]
    total_variance = max(covariance.sum(), 0)
    may_be_empty = not certain.any() and mean.sum() < DEVIATIONS * np.sqrt(total_variance)
    if not best.any() or (
        may_be_empty and counts.best[~counted].sum() > _MOSTLY_UNCOUNTED * counts.best.sum()
    ):
        return Fractions(*results)

    fraction = best / best.sum()
    doubtful = (counts.mean - counts.certain).sum() + DEVIATIONS * np.sqrt(max(counts.covariance.sum(), 0))
    low = certain / (certain.sum() + doubtful) if len(best) > 1 else fraction
    high = 1 - (low.sum() - low)
    if trusted:
        low, high = np.clip(_likely_range(mean, covariance, low, high), low, high)
        if total_variance < _FIXED_TOTAL:
            low = np.ceil(low * best.sum() - _CONTINUITY) / best.sum()
            high = np.floor(high * best.sum() + _CONTINUITY) / best.sum()
    low, high = np.clip(low, 0, fraction), np.clip(high, fraction, 1)
    results[:, counted] = (
        fraction,
        low,
        high,
        *_with_counting_error(fraction, low, high, best.sum() / clustering),
    )
    return Fractions(*results)


def _likely_range(mean: Array, covariance: Array, lowest: Array, highest: Array) -> Array:
    """The quantiles of a beta distribution between the bounds, with each share's mean and variance."""
    total = mean.sum()
    shares = mean / total
    gradients = (np.eye(len(mean)) - shares[:, None]) / total
    variances = np.maximum(((gradients @ covariance) * gradients).sum(axis=1), 1e-16)
    overhang = _OVERHANG * (1 / total + np.sqrt(variances))
    start, span = lowest - overhang, highest - lowest + 2 * overhang
    centre = (shares - start) / span
    concentration = np.maximum(centre * (1 - centre) * span**2 / variances - 1, _LEAST_CONCENTRATION)
    tails = ndtr([[-DEVIATIONS], [DEVIATIONS]])
    return start + span * betaincinv(centre * concentration, (1 - centre) * concentration, tails)


def _with_counting_error(fraction: Array, low: Array, high: Array, objects: Array) -> tuple[Array, Array]:
    """Add Wilson's interval for so many independent objects, each side in quadrature (the MOVER method)."""
    if len(fraction) == 1:
        return low, high
    added = DEVIATIONS**2
    centre = (objects * fraction + added / 2) / (objects + added)
    reach = DEVIATIONS * np.sqrt(objects * fraction * (1 - fraction) + added / 4) / (objects + added)
    below = np.hypot(fraction - low, fraction - (centre - reach))
    above = np.hypot(high - fraction, centre + reach - fraction)
    return np.maximum(fraction - below, 0), np.minimum(fraction + above, 1)
