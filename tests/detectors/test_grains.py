from dataclasses import replace

import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.frames import Frame
from lvqscope.core.pixels import blur, to_grey
from lvqscope.detectors import rejection
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.io.images import read_image
from lvqscope.simulation.simulate import simulate
from tests.detectors.fitting import fitted
from tests.detectors.scenes import (
    BACKGROUND,
    GRAINS,
    SIZE,
    Cell,
    absorbed,
    accepted,
    centres,
    disc,
    draw,
    nearest,
    turn_between,
)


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


def test_a_grain_near_the_border_is_not_cut(rules):
    small, large = disc(100, 11, 18), disc(200, 252, 90)
    found = rules.detect(Frame(draw([small, large])))
    assert centres(accepted(found)) == pytest.approx(centres([small, large]), abs=0.7)


@pytest.mark.parametrize(
    "pair",
    [
        [disc(200, 150, 44, density=0.35), disc(228, 150, 44, density=0.35)],
        [disc(200, 150, 100), disc(257, 150, 20)],
    ],
    ids=["overlapping by a third", "sizes of one to five"],
)
def test_each_grain_of_a_pair_keeps_its_own_outline(rules, pair):
    # Each takes its share of the light, so the overlap is darker.
    image = draw(pair[:1]) * draw(pair[1:], seed=1) / BACKGROUND
    found = accepted(rules.detect(Frame(image)))
    assert centres(found) == pytest.approx(centres(pair), abs=1.5)
    assert [nearest(found, grain).width for grain in pair] == pytest.approx([g.width for g in pair], abs=3)


def test_a_grain_that_differs_from_the_slide_in_hue_alone_is_found(rules):
    stain = absorbed(disc(200, 200, 40, density=1))[..., None] * np.float32([0.2, -0.1019, 0])
    image = draw([])[..., None] + stain
    assert rules.detect(Frame(to_grey(image))) == []
    assert centres(accepted(rules.detect(Frame(image)))) == pytest.approx(np.array([[200, 200]]), abs=0.7)


def shaded(image, corners, width=0, density=0.5):
    """With a line of this width through the corners, or without a width, the polygon inside them."""
    shade, corners = np.zeros(SIZE, np.float32), [np.rint(corners).astype(np.int32)]
    cv2.polylines(shade, corners, False, density, width) if width else cv2.fillPoly(shade, corners, density)
    return np.minimum(image, BACKGROUND * (1 - blur(shade, 0.7)) + np.where(shade, 0, 0.1).astype(np.float32))


def star(x, y, radii):
    turn = np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.column_stack([x + radii * np.cos(turn), y + radii * np.sin(turn)])


def test_a_germinated_grain_is_outlined_without_its_tube(rules):
    grain = disc(150, 170, 40)
    image = shaded(draw([grain]), [(150, 170), (220, 180), (300, 150)], width=11)
    (found,) = accepted(rules.detect(Frame(image)))
    assert (found.x, found.y, found.length) == pytest.approx((150, 170, 40), abs=3)


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (shaded(draw(GRAINS), [(130, 320), (200, 200), (300, 160), (420, 170)], width=24), rejection.FIBRE),
        (shaded(draw(GRAINS), [(-9, 130), (409, 190)], width=9), rejection.FIBRE),
        (draw([*GRAINS, disc(220, 190, 50, density=0.9, wall=8, front_density=0)]), rejection.BUBBLE),
        (shaded(draw(GRAINS), star(220, 190, np.array([24, 18, 26, 20, 22])), density=0.95), rejection.SOOT),
        (
            shaded(draw(GRAINS), star(220, 190, np.array([30, 9, 22, 12, 34, 8, 26, 11] * 2))),
            rejection.RAGGED,
        ),
    ],
    ids=["fibre", "edge of the cover slip", "bubble", "soot", "shred"],
)
def test_debris_is_rejected_in_one_piece_with_its_reason(rules, image, reason):
    found = rules.detect(Frame(image))
    assert centres(accepted(found)) == pytest.approx(centres(GRAINS), abs=0.7)
    assert [item.reason for item in found if not item.accepted] == [reason]
    assert reason in rejection.ADVICE


def test_black_grains_are_no_soot_where_they_are_usual():
    image = draw([replace(grain, density=0.92) for grain in GRAINS])
    found = fitted(GrainRules, [image]).detect(Frame(image))
    assert centres(accepted(found)) == pytest.approx(centres(GRAINS), abs=0.7)


def test_among_stained_grains_grey_grit_is_rejected_but_not_a_grain_that_took_no_stain():
    stained = BACKGROUND * (draw(GRAINS)[..., None] / BACKGROUND) ** np.float32([0.4, 1.5, 0.6])
    sterile = disc(300, 200, 36, density=0.3)
    grey = shaded(draw([sterile]), star(180, 190, np.array([24, 17, 23, 18, 25, 19, 21])))
    frame, rules = Frame(stained * grey[..., None]), fitted(GrainRules, [stained])
    assert centres(accepted(rules.detect(frame))) == pytest.approx(centres([*GRAINS, sterile]), abs=0.7)
    assert len(accepted(replace(rules, saturation=0).detect(frame))) == len(GRAINS) + 2


def test_blurred_dirt_is_rejected_beside_sharp_grains(rules):
    dirt = blur(shaded(draw([]), star(220, 190, np.array([40, 16, 34, 18, 38, 20])), density=0.7), 5)
    frame = Frame(draw(GRAINS) * dirt)
    assert [item.reason for item in rules.detect(frame) if not item.accepted] == [rejection.OUT_OF_FOCUS]


def test_a_grey_field_stop_hides_nothing_and_misleads_nothing():
    inner = [disc(200 + 85 * np.cos(turn), 150 + 85 * np.sin(turn), 30) for turn in range(6)]
    y, x = np.indices(SIZE, dtype=np.float32)
    lit = np.clip((145 - np.hypot(x - 200, y - 150)) / 4, 0, 1)
    image = lit * draw([*inner, disc(342, 150, 30)]) + (1 - lit) * 0.15
    rules = fitted(GrainRules, [image])
    assert (rules.object_length, rules.polarity) == (pytest.approx(30, abs=2), "dark")
    found = rules.detect(Frame(image))
    assert centres(accepted(found)) == pytest.approx(centres(inner), abs=0.7)
    assert nearest(found, disc(342, 150, 30)).reason == rejection.AT_BORDER


def test_every_simulated_grain_is_found_whole(tmp_path):
    simulate("pollen", tmp_path, seed=0, scale=0.04)
    truth = pd.read_csv(tmp_path / "truth.csv").query("label != 'non_pollen'")
    images = {name: read_image(tmp_path / "frames" / name) for name in truth["image"].unique()}
    rules = fitted(GrainRules, list(images.values())[::3], 40, "dark")
    found = {name: accepted(rules.detect(Frame(image))) for name, image in images.items()}
    lengths = [nearest(found[grain.image], grain).length for grain in truth.itertuples()]
    assert "Pinus" in set(truth["label"])
    assert lengths == pytest.approx(truth["length"].tolist(), abs=7)


@pytest.mark.parametrize("shape", [(1, 1), (2, 50, 3), (9, 7), (60, 60, 3)])
@pytest.mark.parametrize("value", [0, 0.5])
def test_a_tiny_or_plain_frame_holds_nothing(rules, shape, value):
    image = np.full(shape, value, np.float32)
    assert rules.detect(Frame(image)) == fitted(GrainRules, [image]).detect(Frame(image)) == []


@pytest.mark.parametrize("length", [10, 16, 40])
def test_a_noisy_blank_control_holds_no_grains(length):
    assert (
        accepted(GrainRules(length, "dark", strength=0.5).detect(Frame(draw([], noise=0.05, seed=1)))) == []
    )


def test_detection_leaves_the_frame_as_it_is():
    image = draw(GRAINS)[..., None] * np.float32([1, 0.9, 0.8])
    before = image.copy()
    assert len(GrainRules(32, "dark").detect(Frame(image))) == len(GRAINS)
    assert np.array_equal(image, before)
