from collections import Counter

import numpy as np
import pytest

from lvqscope.core.frames import Frame
from lvqscope.core.pixels import rescale
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.heads.rules import HeadRules
from lvqscope.detectors.storage import detector_arrays, detector_from
from lvqscope.io.folders import survey_images
from tests.detectors.fitting import fitted
from tests.detectors.scenes import GRAINS, HEADS, Cell, accepted, centres, disc, draw

SPECKS = [disc(x, y, 6, density=0.8) for x in range(130, 290, 30) for y in range(130, 290, 30)]


@pytest.mark.parametrize(("kind", "cells", "length"), [(HeadRules, HEADS, 36), (GrainRules, GRAINS, 40)])
@pytest.mark.parametrize(("zoom", "polarity"), [(0.5, "dark"), (1, "bright"), (6, "dark")])
def test_length_and_polarity_are_found_among_specks(kind, cells, length, zoom, polarity):
    image = rescale(draw([*cells, *SPECKS]), zoom)
    rules = fitted(kind, [image if polarity == "dark" else 1 - image])
    assert rules.polarity == polarity
    assert rules.object_length == pytest.approx(length * zoom, rel=0.08)


def test_given_settings_are_kept():
    rules = fitted(HeadRules, [draw(HEADS)], 50, "bright")
    assert (rules.object_length, rules.polarity) == (50, "bright")


@pytest.mark.parametrize(("kind", "cells"), [(HeadRules, HEADS), (GrainRules, GRAINS)])
def test_blank_frames_do_not_change_the_survey(kind, cells):
    frame, blanks = draw(cells), [draw([], seed=1), np.zeros((300, 400), np.float32), draw([], seed=2)]
    mixed = fitted(kind, [*blanks, frame])
    assert mixed == fitted(kind, [frame])


@pytest.mark.parametrize("frames", [[], [draw([])]], ids=["no frames", "a blank frame"])
def test_after_a_survey_that_saw_nothing_each_frame_decides(frames):
    rules = fitted(HeadRules, frames, 36, "dark")
    assert centres(accepted(rules.detect(Frame(draw(HEADS))))) == pytest.approx(centres(HEADS), abs=1)


def test_one_head_in_each_frame_outvotes_the_specks():
    frames = [draw([Cell(70, 60, 150 + 10 * seed), *SPECKS], seed=seed) for seed in range(3)]
    found = fitted(HeadRules, frames, 36).detect(Frame(frames[0]))
    assert centres(accepted(found)) == pytest.approx(np.array([[70, 60]]), abs=1)


def test_black_dust_does_not_outvote_pale_heads():
    heads = [Cell(cell.x, cell.y, cell.angle, density=0.3, tail=0.1) for cell in HEADS]
    image = draw([*heads, disc(200, 200, 26, density=0.9)])
    found = fitted(HeadRules, [image] * 3, 36).detect(Frame(image))
    assert centres(accepted(found)) == pytest.approx(centres(HEADS), abs=1)


@pytest.mark.parametrize("kind", [HeadRules, GrainRules])
@pytest.mark.parametrize("cells", [HEADS, []], ids=["objects", "blank"])
def test_surveyed_rules_survive_storage(kind, cells):
    rules = fitted(kind, [draw(cells)])
    assert detector_from(detector_arrays(rules)) == rules


def test_the_rules_are_shown_the_frames_in_colour():
    shown = []

    class Watching(HeadRules):
        def scene(self, image):
            shown.append(image[0, 0] / image[0, 0, 0])
            return super().scene(image)

    fitted(Watching, [draw(HEADS)[..., None] * np.float32([60000, 30000, 15000])], 36, "dark")
    assert shown == [pytest.approx([1, 0.5, 0.25], abs=0.01)]


@pytest.mark.parametrize(("kind", "cells", "length"), [(HeadRules, HEADS, 36), (GrainRules, GRAINS, 40)])
@pytest.mark.parametrize("polarity", ["dark", "bright"])
def test_a_majority_of_blank_controls_with_specks_spoils_nothing(kind, cells, length, polarity):
    frames = [draw(SPECKS[seed : seed + 3 * (seed % 3)], seed=seed) for seed in range(18)]
    frames += [draw(cells), draw(cells, seed=1)]
    rules = fitted(kind, frames if polarity == "dark" else [0.82 - frame for frame in frames])
    assert (rules.object_length, rules.polarity) == (pytest.approx(length, rel=0.08), polarity)


def test_large_dirt_in_a_few_frames_does_not_make_the_others_blank():
    heads = [Cell(20 + 45 * (i % 9), 20 + 50 * (i // 9), 40 * i, 14, 8, tail=0) for i in range(18)]
    frames = [draw(heads)] * 12 + [draw([*heads, disc(200, 200, 90, density=0.8)])] * 3
    assert fitted(HeadRules, frames).object_length == pytest.approx(14, rel=0.15)


def test_each_sample_has_an_equal_say_in_the_survey():
    sizes = {"a_blank": 500, "b_blank": 500, "c": 2, "d": 20, "e": 20}
    images = [f"{sample}/{index}.png" for sample, size in sizes.items() for index in range(size)]
    counts = Counter(image.split("/")[0] for image in survey_images(images, "frames"))
    assert counts == {"a_blank": 9, "b_blank": 9, "c": 2, "d": 8, "e": 8}


def test_the_survey_reaches_the_last_of_many_samples():
    chosen = survey_images([f"{sample:03}/{index}.png" for sample in range(72) for index in "ab"], "frames")
    assert chosen == [f"{sample:03}/a.png" for sample in range(0, 72, 2)]
