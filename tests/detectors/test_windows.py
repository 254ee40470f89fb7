from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.pixels import to_grey
from lvqscope.core.windows import aligned_outline, aligned_window, thumbnail
from lvqscope.detectors.grains.crops import GrainCrops
from lvqscope.detectors.heads.crops import HeadCrops
from lvqscope.detectors.rules.crop_outline import upright_ellipse
from tests.features.drawn import grain, head

Y, X = np.mgrid[:100, :100].astype(np.float32)


@given(st.floats(0, 360))
def test_a_window_has_the_front_to_the_right_and_is_not_mirrored(angle):
    detection = replace(upright_ellipse(50.3, 48, 20, 10), angle=angle)
    x, y = (aligned_window(image, detection, (3, 5), (6, 20)) for image in (X, Y))
    places = (x - 50.3 - 1j * (y - 48)) * np.exp(-1j * np.radians(angle))
    np.testing.assert_allclose(places, np.arange(-8, 9, 4) + np.array([[2j], [0], [-2j]]), atol=0.05)


def test_the_outline_turns_with_the_window():
    upwards = replace(upright_ellipse(50, 40, 10, 30), angle=90)
    assert np.ptp(aligned_outline(upwards), axis=0) == pytest.approx((30, 10))


def test_stripes_finer_than_the_window_average_out():
    assert aligned_window(X % 2, upright_ellipse(50, 50, 9, 9), (7, 7), (77, 77)).std() < 0.05


def test_a_thumbnail_of_a_dim_head_has_full_contrast_and_its_front_to_the_right():
    image = head(angle=250) * 0.001
    picture = thumbnail(image, HeadCrops(40, "dark").locate(image), (48, 72), 72)
    assert (picture.shape, picture.dtype, picture.min(), picture.max()) == ((48, 72, 3), np.uint8, 0, 255)
    assert picture[24, 46].mean() > picture[24, 26].mean() + 30


def test_a_thumbnail_of_a_grey_grain_is_grey_and_square():
    image = to_grey(grain())
    assert thumbnail(image, GrainCrops(70, "dark").locate(image), (72, 72), 0).shape == (72, 72)
