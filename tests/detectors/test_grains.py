import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.frames import Frame
from lvqscope.detectors import rejection
from lvqscope.detectors.grains.rules import GrainRules
from tests.detectors.fitting import fitted
from tests.detectors.scenes import GRAINS, SIZE, Cell, accepted, centres, disc, draw, nearest, turn_between


@pytest.fixture(scope="module")
def rules():
    return fitted(GrainRules, [draw(GRAINS)], 40)


@pytest.mark.parametrize(
    "grain",
    [
        disc(220, 190, 16),
        disc(220, 190, 100),
        disc(220, 190, 50, density=0.2),
        disc(220, 190, 60, wall=3, front_density=0),
        disc(220, 190, 60, density=0.13, wall=3, front_density=0),
        Cell(220, 190, 30, length=90, width=35, tail=0),
    ],
    ids=["small", "large", "pale", "dark wall", "faint wall", "long"],
)
def test_grains_of_any_size_and_density_are_found_whole(rules, grain):
    found = rules.detect(Frame(draw([*GRAINS, grain])))
    assert centres(accepted(found)) == pytest.approx(centres([*GRAINS, grain]), abs=0.7)
    measured = nearest(found, grain)
    assert (measured.length, measured.width) == pytest.approx((grain.length, grain.width), abs=2.5)


def test_touching_grains_are_split_and_the_gap_between_them_is_none(rules):
    clump = [disc(170, 150, 50), disc(219, 150, 50), disc(195, 192, 50), disc(256, 150, 26)]
    assert centres(rules.detect(Frame(draw(clump)))) == pytest.approx(centres(clump), abs=1.5)


def test_air_sacs_stay_with_their_grain(rules):
    pine = [disc(200, 150, 48), disc(178, 160, 32, density=0.3), disc(222, 160, 32, density=0.3)]
    (found,) = rules.detect(Frame(draw(pine)))
    assert found.length == pytest.approx(76, abs=2.5)


@given(st.floats(0, 360))
def test_a_grain_points_the_same_way_however_it_lies(rules, angle):
    (found,) = rules.detect(Frame(draw([Cell(200, 150, angle, 50, 36, front_density=0.4, tail=0)])))
    assert turn_between(found.angle, angle) < 2


def test_specks_and_cut_grains_are_rejected(rules):
    speck, cut = disc(200, 200, 9), disc(396, 200, 40)
    found = rules.detect(Frame(draw([*GRAINS, speck, cut])))
    assert (nearest(found, speck).reason, nearest(found, cut).reason) == (
        rejection.TOO_SMALL,
        rejection.AT_BORDER,
    )


def test_a_crowded_frame_with_dark_corners_keeps_its_grains(rules):
    grains = [disc(32 + 48 * column, 30 + 48 * row, 38) for column in range(8) for row in range(6)]
    y, x = np.indices(SIZE, dtype=np.float32)
    light = 1 - 0.5 * ((x - 200) ** 2 + (y - 150) ** 2) / 250**2
    found = rules.detect(Frame(draw(grains) * light))
    assert len(accepted(found)) == len(grains)
    assert [grain.length for grain in accepted(found)] == pytest.approx([38] * len(grains), abs=2.5)


def test_bright_grains_on_a_dark_field_are_found():
    image = 0.85 - draw(GRAINS)
    found = fitted(GrainRules, [image], 40).detect(Frame(image))
    assert centres(found) == pytest.approx(centres(GRAINS), abs=0.7)
