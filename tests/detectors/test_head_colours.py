"""A stain that makes one class of heads dim in luma must not make that class vanish."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks import segmentation
from lvqscope.core.frames import Frame
from lvqscope.core.pixels import blur, to_grey
from lvqscope.detectors.heads.crops import HeadCrops
from lvqscope.detectors.heads.rules import HeadRules
from tests.detectors.fitting import fitted
from tests.detectors.scenes import HEADS, SIZE, Cell, absorbed, accepted, centres, disc, nearest

BLACK, NIGROSIN, WHITE = (0.02, 0.03, 0.02), (0.42, 0.33, 0.48), (0.9, 0.9, 0.9)
STAINS = {
    "dim red among green": (BLACK, (0, 0.9, 0.3), (0.25, 0.04, 0.02)),
    "blue among green": (BLACK, (0, 0.9, 0.1), (0, 0.03, 0.4)),
    "dim green among red": (BLACK, (1, 0.1, 0), (0.02, 0.25, 0.02)),
    "pale pink among white": (NIGROSIN, WHITE, (0.7, 0.38, 0.55)),
    "pink as bright as the slide": (NIGROSIN, WHITE, (0.68, 0.21, 0.42)),
    "red darker than the slide": (NIGROSIN, WHITE, (0.45, 0.1, 0.28)),
    "dark purple among white": (NIGROSIN, WHITE, (0.26, 0.17, 0.3)),
    "white among dark red": ((0.65, 0.58, 0.7), (0.4, 0.1, 0.25), WHITE),
    "yellow among purple": (WHITE, (0.35, 0.15, 0.6), (0.9, 0.85, 0.45)),
    "unstained among red": (WHITE, (0.75, 0.2, 0.35), (0.76, 0.78, 0.78)),
}
"""The colours of the slide, of the plain class and of the class that is easily lost."""
LOST = [Cell(150, 160, 40, tail=0), Cell(250, 190, 100, tail=0), Cell(170, 250, 170, 30, 24, tail=0)]


def painted(slide, *groups):
    image = np.full((*SIZE, 3), slide, np.float32)
    for cells, colour in groups:
        for cell in cells:
            image += (absorbed(replace(cell, density=1))[..., None] * (colour - image)).astype(np.float32)
    return blur(image, 1) + np.random.default_rng(0).normal(0, 0.008, image.shape).astype(np.float32)


def found_in(image, rules):
    return accepted(rules.detect(Frame(image)))


@pytest.mark.parametrize("stain", STAINS)
@pytest.mark.parametrize("survey", ["own", "in grey, without that class"])
def test_both_classes_are_found_and_outlined(stain, survey):
    slide, plain, other = STAINS[stain]
    image = painted(slide, (HEADS, plain), (LOST, other))
    surveyed = image if survey == "own" else to_grey(painted(slide, (HEADS, plain)))
    found = found_in(image, fitted(HeadRules, [surveyed], 36))
    assert centres(found) == pytest.approx(centres(HEADS + LOST), abs=1)
    for cell in LOST:
        head = nearest(found, cell)
        assert (head.length, head.width) == pytest.approx((cell.length, cell.width), abs=2)


@pytest.mark.parametrize("stain", STAINS)
def test_a_frame_with_one_head_of_the_lost_class_keeps_it(stain):
    slide, plain, other = STAINS[stain]
    rules = fitted(HeadRules, [painted(slide, (HEADS, plain))], 36)
    assert centres(found_in(painted(slide, (LOST[:1], other)), rules)) == pytest.approx(
        centres(LOST[:1]), abs=1
    )


@pytest.mark.parametrize("stain", STAINS)
def test_the_survey_needs_no_settings_where_the_lost_class_prevails(stain):
    slide, plain, other = STAINS[stain]
    image = painted(slide, (HEADS[:1], plain), (HEADS[1:] + LOST, other))
    assert centres(found_in(image, fitted(HeadRules, [image]))) == pytest.approx(centres(HEADS + LOST), abs=1)


@pytest.mark.parametrize("stain", STAINS)
def test_specks_of_another_colour_are_no_heads(stain):
    slide, plain, other = STAINS[stain]
    image = painted(slide, (HEADS, plain), ([disc(cell.x, cell.y, 14) for cell in LOST], other))
    assert centres(found_in(image, fitted(HeadRules, [image], 36))) == pytest.approx(centres(HEADS), abs=1)


def test_blurred_dust_is_no_second_stain():
    image = painted(WHITE, (HEADS, (0.3, 0.4, 0.9)))
    dust = blur(sum(absorbed(replace(cell, length=30, width=12)) for cell in LOST).astype(np.float32), 6)
    image *= 1 - 0.4 * dust[..., None]
    assert centres(found_in(image, fitted(HeadRules, [image], 36))) == pytest.approx(centres(HEADS), abs=1)


def test_a_halo_under_a_green_filter_is_no_stain():
    plain = painted(WHITE, (HEADS, (0.3, 0.3, 0.3)))
    image = (plain + 0.8 * (0.9 - blur(plain, 8))) * np.float32([0.2, 1, 0.1])
    rules = HeadRules(36, "dark")
    assert np.array_equal(rules.scene(image).signal, rules.scene(to_grey(image)).signal)
    assert centres(found_in(image, rules)) == pytest.approx(centres(HEADS), abs=1)


def test_a_cropped_head_that_differs_in_hue_alone_is_outlined():
    slide, _, pink = STAINS["pink as bright as the slide"]
    found = HeadCrops(36, "bright").locate(painted(slide, (LOST[:1], pink))[110:200, 105:205].copy())
    assert (found.x, found.y, found.length, found.width) == pytest.approx((45, 50, 36, 20), abs=3)


def test_real_dead_heads_have_their_published_share(real_data):
    assert segmentation.red_shares()["mean"].to_dict() == pytest.approx(segmentation.PUBLISHED_DEAD, abs=0.05)
