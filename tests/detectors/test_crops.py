import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.detection import Calibration
from lvqscope.core.pixels import to_grey
from lvqscope.detectors.rules.crops import locate_in_crop, survey_crops
from lvqscope.io.images import read_image
from tests.features.drawn import GRAINS, HEADS, grain, head

angles = st.floats(0, 360)


def turn_between(first, second):
    return abs((first - second + 180) % 360 - 180)


def offset(detection, image):
    return detection.x - (image.shape[1] - 1) / 2, detection.y - (image.shape[0] - 1) / 2


@given(angles, st.tuples(st.floats(-25, 25), st.floats(-25, 25)))
def test_a_head_is_measured_with_its_acrosome_and_without_its_tail(angle, shift):
    image = head(angle, shift)
    found = locate_in_crop(image, HEADS)
    assert offset(found, image) == pytest.approx(shift, abs=1.5)
    assert (found.length, found.width) == pytest.approx((40, 24), abs=4.5)  # The drawn edge is blurred.
    assert turn_between(found.angle, angle) < 2


@pytest.mark.parametrize(
    "cue", [{"acrosome": 1}, {"tail": 0}, {"width": 40}], ids=["tail", "acrosome", "round"]
)
@given(angle=angles)
def test_one_cue_is_enough_for_the_front(cue, angle):
    assert turn_between(locate_in_crop(head(angle, **cue), HEADS).angle, angle) < 6


def test_a_darker_neighbour_is_passed_over():
    image = np.minimum(head(), head(10, shift=(6, 27), acrosome=0.9))
    found = locate_in_crop(image, HEADS)
    assert offset(found, image) == pytest.approx((0, 0), abs=2)
    assert found.width < 28


def test_a_head_of_the_other_polarity_is_found():
    found = locate_in_crop(1.6 - head(70), HEADS)
    assert (found.length, found.width) == pytest.approx((40, 24), rel=0.2)
    assert turn_between(found.angle, 70) < 4


@pytest.mark.parametrize(
    "image",
    [
        grain(size=72)[6:-6],
        grain(size=400, shift=(40, -30)),
        0.8 - to_grey(grain()),
        np.minimum(grain(), grain(shift=(0, 56))),
    ],
    ids=["tight", "loose", "dark field", "touching"],
)
def test_a_grain_is_measured_in_any_crop(image):
    found = locate_in_crop(np.ascontiguousarray(image), GRAINS)
    assert (found.length, found.width) == pytest.approx((70, 56), rel=0.1)


def test_a_clear_grain_is_found_by_its_wall():
    image = cv2.circle(np.full((100, 100), 200, np.float32), (50, 50), 40, 150, 3)
    assert locate_in_crop(image, GRAINS).width == pytest.approx(85, rel=0.05)


@pytest.mark.parametrize("calibration", [HEADS, GRAINS])
def test_a_blank_crop_gives_an_object_in_its_middle(calibration):
    found = locate_in_crop(np.full((41, 61), 9, np.float32), calibration)
    assert found.accepted
    assert (found.x, found.y) == pytest.approx((30, 20), abs=2)


@pytest.mark.parametrize(("preset", "draw", "length"), [("sperm", head, 40), ("pollen", grain, 70)])
@pytest.mark.parametrize(("polarity", "zoom"), [("dark", 1), ("bright", 0.5), ("dark", 7)])
def test_the_survey_finds_length_and_polarity(preset, draw, length, polarity, zoom):
    crops = (cv2.resize(draw(angle), None, fx=zoom, fy=zoom) for angle in (0, 100, 220))
    found = survey_crops((crop if polarity == "dark" else 1 - crop for crop in crops), preset, None, None)
    assert found.polarity == polarity
    assert found.object_length == pytest.approx(length * zoom, rel=0.12)


def test_the_survey_keeps_what_is_given():
    assert survey_crops([head()], "sperm", 33, "bright") == Calibration("sperm", 33, "bright")


def test_real_heads_cut_from_frames_point_forwards(real_data):
    truth = pd.read_csv(real_data / "stained" / "truth.csv").dropna()
    truth = truth[truth["x"].between(110, 1170) & truth["y"].between(110, 914)].head(100)
    turns = []
    for name, heads in truth.groupby("image"):
        frame = read_image(real_data / "stained" / "frames" / name)
        for row in heads.itertuples():
            crop = frame[int(row.y) - 100 : int(row.y) + 110, int(row.x) - 110 : int(row.x) + 100].copy()
            turns.append(
                turn_between(locate_in_crop(crop, Calibration("sperm", 89, "dark")).angle, row.angle)
            )
    assert np.mean(np.array(turns) < 90) >= 0.95
    assert np.median(turns) < 2
