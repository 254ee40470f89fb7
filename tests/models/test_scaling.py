import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lvqscope.models.scaling import Scaler

NORMAL = np.random.default_rng(0).normal(size=1000)


def scaled(column, new=None):
    return Scaler.fit(np.c_[column]).transform(np.c_[column if new is None else new])[:, 0]


def test_a_normal_column_is_little_more_than_standardised():
    np.testing.assert_allclose(
        scaled(NORMAL * 3 + 100), (NORMAL - NORMAL.mean()) / NORMAL.std(), atol=0.1, rtol=0.3
    )


def test_an_area_becomes_nearly_its_logarithm():
    assert np.corrcoef(scaled(np.exp(2 * NORMAL)), NORMAL)[0, 1] > 0.98


def test_the_gap_to_a_small_second_mode_stays_wide():
    rare = np.arange(1000) < 80
    values = scaled(NORMAL * 0.05 + rare)
    assert values[rare].min() - values[~rare].max() > 5 * values[~rare].std()


def test_values_beyond_the_training_range_keep_rising():
    assert (np.diff(scaled(NORMAL, [NORMAL.max(), 10, 100, 1e6])) > 1).all()


def test_missing_and_infinite_values_become_the_training_median():
    assert len(set(scaled([1, 2, 4, 50, np.nan, np.inf], [3, np.nan, np.inf, -np.inf]))) == 1


def test_constant_and_empty_columns_become_zero():
    scaler = Scaler.fit(np.full((7, 2), [0.1, np.nan]))
    np.testing.assert_array_equal(scaler.transform(np.array([[5.0, 5.0]])), 0)


@given(arrays(np.float32, st.tuples(st.integers(1, 20), st.integers(1, 3)), elements=st.floats(width=32)))
def test_any_matrix_becomes_finite_and_keeps_its_order(matrix):
    before = matrix.copy()
    values = Scaler.fit(matrix).transform(matrix)
    np.testing.assert_array_equal(matrix, before)
    assert np.isfinite(values).all()
    known = np.isfinite(matrix[:, 0])
    assert (np.diff(values[known, 0][np.argsort(matrix[known, 0])]) >= 0).all()
