import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, MarkedFrame
from lvqscope.core.pixels import rescale
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.interface import Examples
from lvqscope.detectors.learned.detector import LearnedDetector
from lvqscope.detectors.rejection import AT_BORDER, TOO_SMALL, UNLIKE_THE_MARKED
from lvqscope.detectors.storage import detector_arrays, detector_from
from lvqscope.evaluation.detection import Tally, tally
from tests.detectors.scenes import BACKGROUND, accepted, centres, disc, draw, nearest

SIZE = (320, 400)


def slide(seed):
    """Grains of sizes 1:5 with a clump of three, among bubbles of the usual grain's size."""
    rng = np.random.default_rng(seed)
    places = rng.permutation([(x, y) for x in (65, 200, 335) for y in (60, 160, 260)]) + rng.uniform(
        -5, 5, (9, 2)
    )
    grains = [disc(*place, size) for place, size in zip(places, (16, 16, 32, 36, 80), strict=False)]
    for turn in rng.uniform(0, 7) + np.arange(3) * 2.1:
        grains.append(disc(*places[5] + 17 * np.array([np.cos(turn), np.sin(turn)]), 32))
    bubbles = [disc(*place, rng.uniform(28, 40), 0.7, front_density=0.3, wall=5) for place in places[6:]]
    return draw(grains + bubbles, size=SIZE, seed=seed), grains


def boxes(grains):
    return [Mark(grain.x, grain.y, (grain.length, grain.width)) for grain in grains]


def examples(frames, steps, **rest):
    marked = [MarkedFrame(lambda image=image: image, marks) for image, marks in frames]
    images = [Frame(image) for image, _ in frames]
    return Examples(lambda: iter(images), GrainRules, marked=marked, training_steps=steps, **rest)


@pytest.fixture(scope="module")
def detector():
    frames = [(image, boxes(grains)) for image, grains in map(slide, range(4))]
    del frames[0][1][2], frames[1][1][6]  # forgotten marks
    return LearnedDetector.fit(examples([*frames, (draw([], size=SIZE), [])], steps=500))


@pytest.mark.parametrize("seed", [10, 11, 12])
def test_it_outlines_every_grain_of_a_new_frame_and_no_bubble(detector, seed):
    image, grains = slide(seed)
    found = accepted(detector.detect(Frame(image)))
    assert tally(boxes(grains), found, 32, SIZE) == Tally(hits=8)
    for grain in grains:
        assert nearest(found, grain).length == pytest.approx(grain.length, rel=0.12)


def test_the_marks_give_the_length_unless_the_user_does(detector):
    image, grains = slide(0)
    assert detector.object_length == 32
    assert LearnedDetector.fit(examples([(image, boxes(grains))], 1, object_length=50)).object_length == 50


def test_gain_colour_and_magnification_change_nothing(detector):
    image, _ = slide(10)
    expected = centres(accepted(detector.detect(Frame(image))))
    tinted = image[..., None] * np.array([4000, 3000, 2500], np.float32)
    assert centres(accepted(detector.detect(Frame(tinted)))) == pytest.approx(expected, abs=0.5)
    enlarged = accepted(detector.at_length(96).detect(Frame(rescale(image, 3))))
    assert tally([Mark(*(3 * xy + 1)) for xy in expected], enlarged, 12, (960, 1200)) == Tally(hits=8)


def test_only_what_the_border_cuts_is_rejected_for_it(detector):
    near, cut = disc(19, 100, 32), disc(200, 6, 32)
    found = detector.detect(Frame(draw([near, cut])))
    assert [nearest(found, grain).reason for grain in (near, cut)] == ["", AT_BORDER]


def test_a_near_miss_is_listed_unless_the_rules_vote_it_in(detector):
    image = draw([disc(200, 150, 32)])
    (candidate,) = [each for each in detector.candidates(image) if each.score > 0.3]
    strict = replace(detector, threshold=candidate.score + 0.1)
    assert [found.reason for found in strict.detect(Frame(image))] == [UNLIKE_THE_MARKED]
    assert [found.reason for found in replace(strict, rules_vote=0.2).detect(Frame(image))] == [""]


@pytest.mark.parametrize("image", [draw([]), np.zeros((50, 60, 3), np.float32), np.ones((2, 3), np.float32)])
def test_a_blank_frame_holds_nothing(detector, image):
    assert detector.detect(Frame(image)) == []


def test_it_is_stored_without_pickle(detector, tmp_path):
    np.savez(tmp_path / "detector.npz", **detector_arrays(detector))
    restored = detector_from(np.load(tmp_path / "detector.npz", allow_pickle=False))
    frame = Frame(slide(10)[0])
    np.testing.assert_array_equal(centres(restored.detect(frame)), centres(detector.detect(frame)))


def test_detecting_does_not_import_jax():
    code = "import sys, lvqscope.evaluation.detector_choice; sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_seed_decides_the_weights():
    image, grains = slide(0)
    points = [(image, [Mark(grain.x, grain.y) for grain in grains])]
    first, again, other = (LearnedDetector.fit(examples(points, 8, seed=seed)).weights for seed in (1, 1, 2))
    assert np.isfinite(first).all() and (first == again).all() and (first != other).any()


def test_without_any_mark_the_rules_find_the_objects():
    image, _ = slide(0)
    untaught = LearnedDetector.fit(examples([(image, [])], None))
    by_rules = accepted(untaught.rules.detect(Frame(image)))
    assert by_rules
    assert tally([Mark(*xy) for xy in centres(by_rules)], untaught.detect(Frame(image)), 2, SIZE).f1 == 1


def test_what_is_well_below_the_smallest_marked_object_is_rejected(detector):
    assert detector.shortest * detector.object_length == pytest.approx(0.8 * 16, rel=0.15)
    found = replace(detector, shortest=24 / detector.object_length).detect(Frame(slide(10)[0]))
    assert [round(one.length / 16) for one in found if one.reason == TOO_SMALL] == [1, 1]


@pytest.mark.parametrize("contrast", [0.35, 0.15])
def test_a_pale_sample_keeps_its_grains(detector, contrast):
    image, grains = slide(10)
    found = accepted(detector.detect(Frame(BACKGROUND + contrast * (image - BACKGROUND))))
    assert tally(boxes(grains), found, 32, SIZE) == Tally(hits=8)
