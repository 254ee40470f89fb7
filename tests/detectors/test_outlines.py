import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.measure import regionprops

from lvqscope.core.outlines import measure, outline_of_mask
from lvqscope.detectors.rules.tracing import best_closed_path
from tests.detectors.scenes import Cell, absorbed, turn_between


def test_an_outline_runs_along_the_outer_edges_of_the_pixels():
    mask = np.zeros((30, 40), bool)
    mask[10:16, 5:25] = True
    found = measure(outline_of_mask(mask))
    assert (found.x, found.y, found.length, found.width) == pytest.approx((14.5, 12.5, 20, 6), abs=0.2)


@given(st.floats(0, 180), st.floats(30, 150))
def test_centre_and_axis_agree_with_scikit_image(angle, length):
    mask = absorbed(Cell(200, 150, angle, length, length / 2, density=1, tail=0)) > 0.5
    found, (region,) = measure(outline_of_mask(mask)), regionprops(mask.astype(int))
    assert (found.y, found.x) == pytest.approx(region.centroid, abs=0.15)
    assert turn_between(2 * found.angle, 2 * (np.degrees(region.orientation) + 90)) < 1


@pytest.mark.parametrize("seed", range(5))
def test_the_closed_path_is_the_best_of_all_round_trips(seed):
    gains = np.random.default_rng(seed).random((8, 3))
    paths = np.array(list(itertools.product(range(3), repeat=8)))
    totals = gains[range(8), paths].sum(axis=1) - 0.1 * ((paths - np.roll(paths, 1, axis=1)) ** 2).sum(axis=1)
    assert best_closed_path(gains, 0.1) == pytest.approx(paths[totals.argmax()], abs=0.5001)


def test_the_closed_path_finds_a_peak_between_two_steps():
    gains = np.tile(-((np.arange(10.0) - 4.3) ** 2), (12, 1))
    assert best_closed_path(gains, 0.1) == pytest.approx([4.3] * 12)
