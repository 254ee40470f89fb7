"""Columns whose values show that they are no measurements, or that they know the answer."""

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array

ROWS_TO_JUDGE = 20
"""In fewer, a measurement can look like anything by chance."""
_FEWEST_SAMPLES = 3
_FEWEST_IN_A_SAMPLE = 5
_MOST_ROWS = 5_000
_TELLING = 0.2
"""Of the changes of class that chance gives. With two classes, one threshold is then right for 19 in 20."""


def why_no_measurement(values: Array, samples: Array) -> str:
    """Empty for what may be one. `samples` has a code for each value."""
    finite = np.isfinite(values)
    if not finite.all():
        values, samples = values[finite], samples[finite]
    if not len(values):
        return "they hold no values"
    if len(values) > 1 and values.min() == values.max():
        return "they never vary"
    if len(values) < ROWS_TO_JUDGE:
        return ""
    if counts_up(values):
        return "they count the rows"
    if _are_dates(values):
        return "they hold dates"
    return "they differ only between samples" if _describe_samples(values, samples) else ""


def counts_up(values: Array) -> bool:
    with np.errstate(over="ignore"):
        return bool(np.mean(np.diff(values) == 1) > 0.8)


def gives_class_away(values: Array, labels: Array) -> Array:
    """For each column, whether sorting the labelled rows by it all but sorts them by class."""
    # Shuffled, so that the order of the file does not decide among equal values.
    rows = np.random.default_rng(0).permutation(np.flatnonzero(labels != ""))[:_MOST_ROWS]
    codes, classes = pd.factorize(labels[rows])
    by_chance = len(rows) - np.sum(np.bincount(codes) ** 2) / max(len(rows), 1) - (len(classes) - 1)
    if by_chance < ROWS_TO_JUDGE:
        return np.zeros(values.shape[1], bool)
    in_order = codes[np.argsort(values[rows], axis=0, kind="stable")]
    return np.count_nonzero(np.diff(in_order, axis=0), axis=0) - (len(classes) - 1) <= _TELLING * by_chance


def _are_dates(values: Array) -> bool:
    """Such as 20240131."""
    if not (values.min() >= 1900_01_01 and values.max() <= 2099_12_31 and (values == values.round()).all()):
        return False
    days = np.unique(values).astype(int).astype(str)
    return bool(pd.to_datetime(days, format="%Y%m%d", errors="coerce").notna().all())


def _describe_samples(values: Array, samples: Array) -> bool:
    if np.ptp(values[samples == samples[0]]):  # the first sample settles nearly every column
        return False
    one_of_each = np.zeros(samples.max() + 1)
    one_of_each[samples] = values
    count = np.count_nonzero(np.bincount(samples))
    enough = _FEWEST_SAMPLES <= count <= len(values) / _FEWEST_IN_A_SAMPLE
    return bool(enough and (one_of_each[samples] == values).all())
