import numpy as np
import pytest

from lvqscope.quantify.class_counts import _as_far_as_sure


def test_a_clear_correction_carries_no_doubtful_one_along():
    clear, doubtful = np.array([1.0, -1, 0, 0]), np.array([0.0, 0, 1, -1])
    plain, covariance = np.full(4, 500.0), np.outer(clear, clear) + 1000 * np.outer(doubtful, doubtful)
    kept = _as_far_as_sure(plain, plain + 200 * clear + 5 * doubtful, covariance) - plain
    assert kept == pytest.approx(200 * clear + 5 * 25 / (25 + 350) * doubtful, abs=0.01)
