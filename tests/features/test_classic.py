import mahotas.features
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.ndimage import gaussian_filter

from lvqscope.features import haralick as module
from lvqscope.features.catalogue import HARALICK_STATISTICS, SHAPE_MEASURES
from lvqscope.features.haralick import LEVELS, haralick
from lvqscope.features.shape import shape_measures
from lvqscope.features.view import standardised
from lvqscope.features.zernike import zernike

seeds = st.integers(0, 2**32 - 1)


def quantise(grey, mask):
    return module.quantise(standardised(grey, mask), mask)


def textured(seed, shape=(40, 40)):
    rng = np.random.default_rng(seed)
    mask = gaussian_filter(rng.normal(size=shape), 3) > -0.03
    return gaussian_filter(rng.random(shape, np.float32), 1), mask.astype(np.uint8)


@given(seeds, st.integers(1, 5))
def test_haralick_agrees_with_mahotas(seed, distance):
    levels = quantise(*textured(seed, (31, 47)))
    expected = mahotas.features.haralick(
        levels, ignore_zeros=True, return_mean=True, use_x_minus_y_variance=True, distance=distance
    )
    np.testing.assert_allclose(haralick(levels, distance), expected, rtol=1e-7, atol=1e-9)


def test_haralick_of_a_chessboard():
    # Levels 1 and 3: the two straight directions always differ, and the two diagonal ones never do.
    board = (1 + 2 * (np.indices((5, 5)).sum(axis=0) % 2)).astype(np.uint8)
    values = dict(zip(HARALICK_STATISTICS, haralick(board, 1), strict=True))
    assert values["contrast"] == pytest.approx(2)
    assert values["correlation"] == pytest.approx(0)
    assert values["entropy"] == pytest.approx(1)


def test_haralick_of_a_flat_object_agrees_with_mahotas():
    levels = quantise(np.full((9, 9), 0.3, np.float32), np.ones((9, 9), np.uint8))
    expected = mahotas.features.haralick(levels, return_mean=True, use_x_minus_y_variance=True)
    np.testing.assert_allclose(haralick(levels, 1), expected, atol=1e-9)


@pytest.mark.parametrize(("gain", "offset"), [(65535, 0), (60, 100), (1e-6, 0)])
def test_levels_do_not_depend_on_bit_depth_or_exposure(gain, offset):
    grey, mask = textured(0)
    levels = quantise(grey * gain + offset, mask)
    assert levels.max() <= LEVELS
    assert len(np.unique(levels)) > LEVELS * 0.75
    assert np.mean(levels == quantise(grey, mask)) > 0.995


def test_a_zero_pixel_inside_the_object_is_not_background():
    grey, mask = textured(1)
    grey[::3] = 0
    np.testing.assert_array_equal(quantise(grey, mask) > 0, mask > 0)


@given(seeds, st.integers(20, 50))
def test_zernike_agrees_with_mahotas(seed, size):
    levels = quantise(*textured(seed, (size, size)))
    expected = mahotas.features.zernike_moments(levels, size / 2, degree=8, cm=((size - 1) / 2,) * 2)
    np.testing.assert_allclose(zernike(levels), expected, atol=1e-9)


def test_shape_of_a_turned_rectangle():
    corners = np.array([4 + 1.5j, -4 + 1.5j, -4 - 1.5j, 4 - 1.5j]) * np.exp(0.4j) + (100 + 50j)
    values = dict(
        zip(SHAPE_MEASURES, shape_measures(np.c_[corners.real, corners.imag][None])[0], strict=True)
    )
    assert values == pytest.approx(
        {
            "log_area": np.log(24),
            "log_perimeter": np.log(22),
            "log_length": np.log(8 * 4 / 12**0.5),
            "log_width": np.log(3 * 4 / 12**0.5),
            "aspect": 3 / 8,
            "circularity": 4 * np.pi * 24 / 22**2,
            "solidity": 1,
            "convexity": 1,
            "rectangularity": 1,
            "roundness": 24 / (np.pi * 18.25),
            "ellipticity": 3 / np.pi,
            "radius_variation": 0,
            "radius_ratio": 1,
        },
        abs=1e-5,
    )


def test_shape_of_a_star():
    tips = np.tile([2, 1], 4) * np.exp(1j * np.arange(8) * np.pi / 4)
    values = dict(zip(SHAPE_MEASURES, shape_measures(np.c_[tips.real, tips.imag][None])[0], strict=True))
    assert values["solidity"] == pytest.approx(0.5**0.5)
    assert values["convexity"] == pytest.approx(2**0.5 / abs(tips[1] - tips[0]))
    assert values["radius_ratio"] == pytest.approx(0.5, abs=1e-5)
    assert values["radius_variation"] == pytest.approx(1 / 3, abs=1e-5)
