from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import segmentation
from lvqscope.core.frames import Frame
from lvqscope.core.outlines import axes
from lvqscope.core.pixels import blur, rescale
from lvqscope.detectors import rejection
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.heads.rules import HeadRules
from tests.detectors.fitting import fitted
from tests.detectors.scenes import (
    BACKGROUND,
    HEADS,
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

FRAME = draw(HEADS)


@pytest.fixture(scope="module")
def rules():
    return fitted(HeadRules, [FRAME], 36)


def find_objects(image, rules):
    return rules.detect(Frame(image))


def surveyed_objects(image, length=36):
    return accepted(find_objects(image, fitted(HeadRules, [image], length)))


@given(st.floats(0, 360), st.floats(180, 220), st.floats(140, 160))
def test_a_head_is_measured_with_its_acrosome_and_without_its_tail(rules, angle, x, y):
    (found,) = accepted(find_objects(draw([Cell(x, y, angle, front_density=0.3)]), rules))
    assert (found.x, found.y) == pytest.approx((x, y), abs=0.7)
    assert (found.length, found.width) == pytest.approx((36, 20), abs=1.3)
    assert turn_between(found.angle, angle) < 1


@pytest.mark.parametrize("angle", [10, 100, 190, 280])
def test_without_a_tail_the_paler_end_is_the_front(rules, angle):
    (found,) = accepted(find_objects(draw([Cell(200, 150, angle, front_density=0.4, tail=0)]), rules))
    assert turn_between(found.angle, angle) < 2


@pytest.mark.parametrize("angle", [35, 215])
def test_without_a_tail_or_a_pale_end_the_broader_end_is_the_front(rules, angle):
    x, y = np.array([200, 150]) + 5 * axes(angle)[0]
    pear = [Cell(200, 150, angle, width=14, tail=0), Cell(x, y, angle, length=26, tail=0)]
    (found,) = accepted(find_objects(draw(pear), replace(rules, dense_back=0)))
    assert turn_between(found.angle, angle) < 2


def test_tails_teach_that_a_stain_darkens_the_front():
    detached = Cell(200, 200, 40, tail=0)
    cells = [replace(cell, density=0.35, front_density=0.6) for cell in [*HEADS, detached]]
    found = surveyed_objects(draw(cells))
    assert max(turn_between(nearest(found, cell).angle, cell.angle) for cell in cells) < 2


@pytest.mark.parametrize(
    "pair",
    [
        [Cell(200, 140), Cell(203, 160)],
        [Cell(200, 140), Cell(205, 158, 180)],
        [Cell(183, 150), Cell(218, 150, 180)],
        [Cell(200, 140), Cell(200, 167, 90)],
    ],
    ids=["side by side", "overlapping", "front to front", "front to side"],
)
def test_touching_heads_are_split(rules, pair):
    found = accepted(find_objects(draw(pair), rules))
    assert len(found) == 2
    for cell in pair:
        head = nearest(found, cell)
        assert (head.x, head.y) == pytest.approx((cell.x, cell.y), abs=3)


@pytest.mark.parametrize(
    "shape",
    [
        {"length": 24, "width": 24},
        {"length": 27, "width": 16},
        {"length": 54, "width": 32},
        {"length": 46, "width": 14},
        {"density": 0.38},
        {"tail": 0},
    ],
    ids=["round", "small", "large", "tapered", "pale", "detached"],
)
def test_an_abnormal_head_is_kept(rules, shape):
    cell = Cell(210, 200, 20, **shape)
    found = nearest(find_objects(draw([*HEADS, cell]), rules), cell)
    assert found.accepted
    assert (found.length, found.width) == pytest.approx((cell.length, cell.width), rel=0.1)


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (disc(200, 200, 13, density=0.7), rejection.TOO_SMALL),
        (Cell(200, 200, density=0.2, tail=0), rejection.TOO_FAINT),
        (disc(200, 200, 28, density=0.6), rejection.NO_TAIL),
        (Cell(200, 295, 270), rejection.AT_BORDER),
    ],
)
def test_a_rejected_object_is_kept_with_a_reason_that_has_advice(rules, cell, reason):
    found = find_objects(draw([*HEADS, cell]), rules)
    assert nearest(found, cell).reason == reason
    assert reason in rejection.ADVICE
    assert len(accepted(found)) == len(HEADS)


def test_a_large_cell_gives_no_heads(rules):
    found = accepted(find_objects(draw([*HEADS, disc(200, 200, 95, density=0.6)]), rules))
    assert centres(found) == pytest.approx(centres(HEADS), abs=1)


def test_a_pale_head_is_kept_if_it_is_well_formed_and_has_a_tail(rules):
    cell = Cell(210, 200, 20, density=0.2, tail=0.1)
    assert nearest(find_objects(draw([*HEADS, cell]), rules), cell).accepted


@pytest.mark.parametrize("radius", [70, 2000], ids=["rim of a bubble", "fibre"])
def test_a_dark_band_is_not_chopped_into_heads(rules, radius):
    band = cv2.circle(np.zeros((600, 400), np.float32), (200, 400 + radius), radius, 0.6, 16)
    image = draw(HEADS, size=band.shape) * (1 - blur(band, 1))
    inner = [head for head in accepted(find_objects(image, rules)) if 36 < head.x < 364]  # Its ends may pass.
    assert centres(inner) == pytest.approx(centres(HEADS), abs=1)


@pytest.mark.parametrize("angle", [20, 130, 275])
def test_a_round_head_points_away_from_its_tail(rules, angle):
    (found,) = accepted(find_objects(draw([Cell(200, 150, angle, length=26, width=26)]), rules))
    assert turn_between(found.angle, angle) < 4


def test_a_frame_with_half_the_stain_keeps_its_heads(rules):
    pale = [replace(cell, density=0.28, tail=0.1) for cell in HEADS]
    assert centres(accepted(find_objects(draw(pale), rules))) == pytest.approx(centres(HEADS), abs=1)


def with_hot_pixels(image):
    dim = np.rint(300 * image)
    dim[::37, ::41] = dim[200:206, 200:206] = 65535
    return dim


def with_black_bars(image):
    barred = image.copy()
    barred[:20] = barred[:, -25:] = 0
    return barred


SAME_SCENE = {
    "a millionth": lambda image: image * np.float32(1e-6),
    "16-bit": lambda image: np.rint(image * 65535),
    "dim with hot pixels": with_hot_pixels,
    "colour": lambda image: np.dstack([image, 0.8 * image, 0.5 * image]),
    "black bars": with_black_bars,
    "uneven light": lambda image: image * np.linspace(0.4, 1, SIZE[1], dtype=np.float32),
}


@pytest.mark.parametrize("change", SAME_SCENE.values(), ids=SAME_SCENE)
def test_one_survey_finds_the_same_objects_in_any_copy_of_a_scene(rules, change):
    plain, changed = find_objects(FRAME, rules), find_objects(change(FRAME), rules)
    assert centres(changed) == pytest.approx(centres(plain), abs=0.3)
    assert all(found.accepted for found in changed)


def test_heads_are_found_inside_a_round_field_stop():
    field = cv2.circle(np.zeros((520, 620), np.float32), (310, 260), 255, 1, cv2.FILLED)
    moved = [replace(cell, x=cell.x + 110, y=cell.y + 110) for cell in HEADS]
    found = surveyed_objects(draw(moved, size=field.shape) * blur(field, 3))
    assert centres(found) == pytest.approx(centres(moved), abs=1)


def test_fluorescent_heads_on_black_are_found():
    found = surveyed_objects(np.maximum(BACKGROUND - FRAME, 0))
    assert centres(found) == pytest.approx(centres(HEADS), abs=1)


def test_a_bright_speck_does_not_hide_fluorescent_heads():
    image = np.maximum(BACKGROUND - FRAME, 0)
    rules = fitted(HeadRules, [image], 36)
    image += blur(absorbed(disc(200, 200, 10, density=1.6)).astype(np.float32), 1)
    assert centres(accepted(find_objects(image, rules))) == pytest.approx(centres(HEADS), abs=1)


def test_a_halo_is_not_part_of_a_head():
    found = surveyed_objects(FRAME + 0.8 * (BACKGROUND - blur(FRAME, 5)))
    assert centres(found) == pytest.approx(centres(HEADS), abs=1)
    assert np.median([(head.length, head.width) for head in found], axis=0) == pytest.approx(
        (36, 20), abs=1.5
    )


def test_refractile_heads_are_told_from_bright_debris_by_their_dark_tails():
    cores = [replace(cell, length=22, width=14, tail=0) for cell in HEADS]
    shine = sum(absorbed(cell) for cell in [*cores, disc(200, 200, 16)])
    image = 0.5 * draw([replace(cell, density=0) for cell in HEADS]) + blur(shine.astype(np.float32), 1)
    found = surveyed_objects(image)
    assert centres(found) == pytest.approx(centres(HEADS), abs=1)
    assert max(turn_between(nearest(found, cell).angle, cell.angle) for cell in HEADS) < 5


@pytest.mark.parametrize("zoom", [0.3, 3.3])
def test_objects_are_reported_in_the_pixels_of_the_frame(zoom):
    found = surveyed_objects(rescale(FRAME, zoom), 36 * zoom)
    assert (centres(found) + 0.5) / zoom - 0.5 == pytest.approx(centres(HEADS), abs=1)
    assert np.median([head.length for head in found]) == pytest.approx(36 * zoom, rel=0.08)


@pytest.mark.parametrize("shift", [0, 60, 200])
def test_a_frame_that_is_cut_into_tiles_gives_each_head_once(shift):
    strip = rescale(np.roll(np.tile(FRAME, (1, 20)), shift, axis=1), 0.5)
    found = surveyed_objects(strip, 18)
    heads = [replace(cell, x=(cell.x + shift + 400 * copy) % 8000) for cell in HEADS for copy in range(20)]
    whole = [cell for cell in heads if 20 < cell.x < 7980]
    assert 2 * centres(found) + 0.5 == pytest.approx(centres(whole), abs=1)


def test_a_crowded_frame_keeps_its_heads():
    turns = np.random.default_rng(0).uniform(0, 360, (9, 7))
    cells = [Cell(30 + 42 * i, 26 + 41 * j, turn) for (i, j), turn in np.ndenumerate(turns)]
    found = surveyed_objects(draw(cells))
    assert len(found) == len(cells)
    assert (
        max(np.hypot(nearest(found, cell).x - cell.x, nearest(found, cell).y - cell.y) for cell in cells) < 2
    )


@pytest.mark.parametrize("kind", [HeadRules, GrainRules])
@pytest.mark.parametrize("polarity", ["dark", "bright"])
@pytest.mark.parametrize("length", [8, 36, 900])
def test_a_frame_without_objects_gives_none(kind, polarity, length):
    noise = draw([], noise=0.05)
    for blank in (
        noise,
        blur(noise, 1),
        noise - BACKGROUND,
        0 * noise,
        0 * noise + 7,
        noise[:1, :1],
        noise[:2],
        np.dstack([noise, noise[::-1], noise[:, ::-1]]),
        np.dstack([noise[:1, :2]] * 3),
        np.zeros((40, 40, 3), np.float32),
    ):
        assert accepted(find_objects(blank, kind(length, polarity))) == []


@pytest.mark.parametrize(("name", "least"), [("bull", 0.94), ("visem", 0.78), ("stained", 0.95)])
def test_real_heads_are_found(real_data, name, least):
    _, objects = segmentation.segment_set(
        name, segmentation.HEAD_LENGTHS[name], segmentation.AS_IT_IS, step=10
    )
    assert segmentation.score(name, objects, segmentation.read_truth(name, step=10))["f1"] > least


def test_real_fluorescent_heads_measure_as_in_a_commercial_analyser(real_data):
    _, ram = segmentation.segment_set("ram", segmentation.RAM_LENGTH, segmentation.AS_IT_IS)
    size = ram.loc[ram["accepted"], ["length", "width"]].mean() * segmentation.RAM_PIXEL_SIZE
    assert size.tolist() == pytest.approx([8.17, 4.60], rel=0.03)
