import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics

from lvqscope.core.metrics import (
    accuracy_interval,
    balanced_accuracy,
    calibration_error,
    confusion,
    mean_interval,
)

RNG = np.random.default_rng(0)
CODES = RNG.choice([0, 1, 3], size=500, p=[0.7, 0.2, 0.1])
ANSWERS = np.where(RNG.random(500) < 0.6, CODES, RNG.choice([0, 1, 3], size=500))


def test_confusion_agrees_with_scikit_learn():
    assert np.array_equal(
        confusion(CODES, ANSWERS, 4), metrics.confusion_matrix(CODES, ANSWERS, labels=range(4))
    )


def test_balanced_accuracy_agrees_with_scikit_learn():
    assert balanced_accuracy(CODES, ANSWERS) == pytest.approx(metrics.balanced_accuracy_score(CODES, ANSWERS))


def test_calibration_error_weighs_each_bin_by_its_size():
    confidences, right = np.array([0.95, 0.95, 0.95, 0.55]), np.array([1, 1, 0, 1])
    assert calibration_error(confidences, right) == pytest.approx(0.75 * (0.95 - 2 / 3) + 0.25 * 0.45)


def test_the_interval_of_independent_objects_is_the_binomial_one():
    mean, low, high = mean_interval(np.arange(1600) % 2, np.arange(1600))
    assert (mean, low, high) == pytest.approx((0.5, 0.5 - 1.96 / 80, 0.5 + 1.96 / 80), abs=0.004)


def test_objects_that_err_together_count_as_their_groups():
    groups = np.arange(1600) // 16
    _, low, high = mean_interval(groups % 2, groups)
    assert high - low == pytest.approx(2 * 1.96 / 20, abs=0.025)


@pytest.mark.parametrize(("right", "size"), [(6, 6), (52, 60)])
def test_groups_that_happen_to_agree_leave_wilsons_interval(right, size):
    wilson = binomtest(right, size).proportion_ci(method="wilson")
    interval = accuracy_interval(np.arange(size) < right, np.arange(size) % 2)[1:]
    assert interval == pytest.approx(tuple(wilson), abs=1e-4)
