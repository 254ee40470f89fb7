import json
from dataclasses import asdict

import numpy as np
import pytest

from lvqscope.core.detection import Calibration
from lvqscope.core.pixels import rescale
from lvqscope.detectors.rules.base import find_objects
from lvqscope.detectors.rules.survey import survey_frames
from tests.detectors.scenes import GRAINS, HEADS, Cell, accepted, centres, disc, draw

SPECKS = [disc(x, y, 6, density=0.8) for x in range(130, 290, 30) for y in range(130, 290, 30)]


@pytest.mark.parametrize(("preset", "cells", "length"), [("sperm", HEADS, 36), ("pollen", GRAINS, 40)])
@pytest.mark.parametrize(("zoom", "polarity"), [(0.5, "dark"), (1, "bright"), (6, "dark")])
def test_length_and_polarity_are_found_among_specks(preset, cells, length, zoom, polarity):
    image = rescale(draw([*cells, *SPECKS]), zoom)
    calibration = survey_frames([image if polarity == "dark" else 1 - image], preset, None, None)
    assert calibration.polarity == polarity
    assert calibration.object_length == pytest.approx(length * zoom, rel=0.08)


def test_given_settings_are_kept():
    calibration = survey_frames([draw(HEADS)], "sperm", 50, "bright")
    assert (calibration.object_length, calibration.polarity) == (50, "bright")


@pytest.mark.parametrize(("preset", "cells"), [("sperm", HEADS), ("pollen", GRAINS)])
def test_blank_frames_do_not_change_the_survey(preset, cells):
    frame, blanks = draw(cells), [draw([], seed=1), np.zeros((300, 400), np.float32), draw([], seed=2)]
    mixed = survey_frames([*blanks, frame], preset, None, None)
    assert mixed == survey_frames([frame], preset, None, None)


@pytest.mark.parametrize("frames", [[], [draw([])]], ids=["no frames", "a blank frame"])
def test_after_a_survey_that_saw_nothing_each_frame_decides(frames):
    calibration = survey_frames(frames, "sperm", 36, "dark")
    assert centres(accepted(find_objects(draw(HEADS), calibration))) == pytest.approx(centres(HEADS), abs=1)


def test_one_head_in_each_frame_outvotes_the_specks():
    frames = [draw([Cell(70, 60, 150 + 10 * seed), *SPECKS], seed=seed) for seed in range(3)]
    found = find_objects(frames[0], survey_frames(frames, "sperm", 36, None))
    assert centres(accepted(found)) == pytest.approx(np.array([[70, 60]]), abs=1)


def test_black_dust_does_not_outvote_pale_heads():
    heads = [Cell(cell.x, cell.y, cell.angle, density=0.3, tail=0.1) for cell in HEADS]
    image = draw([*heads, disc(200, 200, 26, density=0.9)])
    found = find_objects(image, survey_frames([image] * 3, "sperm", 36, None))
    assert centres(accepted(found)) == pytest.approx(centres(HEADS), abs=1)


@pytest.mark.parametrize("preset", ["sperm", "pollen"])
@pytest.mark.parametrize("cells", [HEADS, []], ids=["objects", "blank"])
def test_a_calibration_survives_json(preset, cells):
    calibration = survey_frames([draw(cells)], preset, None, None)
    assert Calibration(**json.loads(json.dumps(asdict(calibration), allow_nan=False))) == calibration
