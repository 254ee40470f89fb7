"""Scores of answers against labels.

scikit-learn and scipy.stats take most of a second to load, so each is imported by the function that needs it.
"""

import numpy as np

from lvqscope.core.arrays import Array, dense

_RESAMPLES = 1_000
_CALIBRATION_BINS = 10


def confusion(codes: Array, answers: Array, class_count: int) -> Array:
    """Counts with a row for each true class and a column for each answer."""
    from sklearn.metrics import confusion_matrix

    return confusion_matrix(codes, answers, labels=range(class_count))


def balanced_accuracy(codes: Array, answers: Array) -> float:
    """The mean recall of the classes that occur."""
    from sklearn.metrics import recall_score

    return float(recall_score(codes, answers, labels=np.unique(codes), average="macro"))


def mean_interval(values: Array, groups: Array) -> tuple[float, float, float]:
    """The mean and its 95% interval, resampling whole groups, because objects of one sample err together."""
    groups = dense(groups)
    sums, sizes = np.bincount(groups, values), np.bincount(groups)
    rng = np.random.default_rng(0)
    draws = (rng.integers(len(sums), size=len(sums)) for _ in range(_RESAMPLES))
    low, high = np.quantile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975])
    return float(np.mean(values)), float(low), float(high)


def accuracy_interval(right: Array, groups: Array) -> tuple[float, float, float]:
    """As `mean_interval`, but never narrower than Wilson's interval, as it can be where groups are few."""
    from scipy.stats import binomtest

    accuracy, low, high = mean_interval(right, groups)
    wilson = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return accuracy, min(low, wilson.low), max(high, wilson.high)


def calibration_error(confidences: Array, right: Array) -> float:
    """The mean gap between confidence and accuracy, over ten equally wide bins of confidence."""
    bins = np.minimum((confidences * _CALIBRATION_BINS).astype(int), _CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidences - right)).sum() / len(right))


def gain_in_standard_errors(right: Array, right_before: Array, groups: Array) -> float:
    """A gain in accuracy over its standard error, with whole groups as the independent units.

    The variance is at least that of a sign test on the changed answers, which a few groups could miss.
    """
    gains = right.astype(float) - right_before
    deviations = np.bincount(dense(groups), gains - gains.mean())
    variance = deviations @ deviations * len(deviations) / (len(deviations) - 1)
    return float(gains.sum() / np.sqrt(max(variance, np.abs(gains).sum(), 1)))
