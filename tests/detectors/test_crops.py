import cv2
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.pixels import to_grey
from lvqscope.detectors.grains.crops import GrainCrops
from lvqscope.detectors.heads.crops import HeadCrops
from lvqscope.io.images import read_image
from tests.detectors.fitting import fitted
from tests.detectors.scenes import turn_between
from tests.features.drawn import grain, head

HEADS, GRAINS = HeadCrops(40, "dark"), GrainCrops(70, "dark")
angles = st.floats(0, 360)


def offset(detection, image):
    return detection.x - (image.shape[1] - 1) / 2, detection.y - (image.shape[0] - 1) / 2


@given(angles, st.tuples(st.floats(-25, 25), st.floats(-25, 25)))
def test_a_head_is_measured_with_its_acrosome_and_without_its_tail(angle, shift):
    image = head(angle, shift)
    found = HEADS.locate(image)
    assert offset(found, image) == pytest.approx(shift, abs=1.5)
    assert (found.length, found.width) == pytest.approx((40, 24), abs=4.5)  # The drawn edge is blurred.
    assert turn_between(found.angle, angle) < 2


@pytest.mark.parametrize(
    "cue", [{"acrosome": 1}, {"tail": 0}, {"width": 40}], ids=["tail", "acrosome", "round"]
)
@given(angle=angles)
def test_one_cue_is_enough_for_the_front(cue, angle):
    assert turn_between(HEADS.locate(head(angle, **cue)).angle, angle) < 6


def test_a_darker_neighbour_is_passed_over():
    image = np.minimum(head(), head(10, shift=(6, 27), acrosome=0.9))
    found = HEADS.locate(image)
    assert offset(found, image) == pytest.approx((0, 0), abs=2)
    assert found.width < 28


def test_a_head_of_the_other_polarity_is_found():
    found = HEADS.locate(1.6 - head(70))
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
    found = GRAINS.locate(np.ascontiguousarray(image))
    assert (found.length, found.width) == pytest.approx((70, 56), rel=0.1)


def test_a_clear_grain_is_found_by_its_wall():
    image = cv2.circle(np.full((100, 100), 200, np.float32), (50, 50), 40, 150, 3)
    assert GRAINS.locate(image).width == pytest.approx(85, rel=0.05)


@pytest.mark.parametrize("rules", [HEADS, GRAINS])
def test_a_blank_crop_gives_an_object_in_its_middle(rules):
    found = rules.locate(np.full((41, 61), 9, np.float32))
    assert found.accepted
    assert (found.x, found.y) == pytest.approx((30, 20), abs=2)


@pytest.mark.parametrize(("kind", "draw", "length"), [(HeadCrops, head, 40), (GrainCrops, grain, 70)])
@pytest.mark.parametrize(("polarity", "zoom"), [("dark", 1), ("bright", 0.5), ("dark", 7)])
def test_the_survey_finds_length_and_polarity(kind, draw, length, polarity, zoom):
    crops = (cv2.resize(draw(angle), None, fx=zoom, fy=zoom) for angle in (0, 100, 220))
    found = fitted(kind, [crop if polarity == "dark" else 1 - crop for crop in crops])
    assert found.polarity == polarity
    assert found.object_length == pytest.approx(length * zoom, rel=0.12)


def test_the_survey_keeps_what_is_given():
    assert fitted(HeadCrops, [head()], 33, "bright") == HeadCrops(33, "bright")


def test_real_heads_cut_from_frames_point_forwards(real_data):
    truth = pd.read_csv(real_data / "stained" / "truth.csv").dropna()
    truth = truth[truth["x"].between(110, 1170) & truth["y"].between(110, 914)].head(100)
    turns = []
    for name, heads in truth.groupby("image"):
        frame = read_image(real_data / "stained" / "frames" / name)
        for row in heads.itertuples():
            crop = frame[int(row.y) - 100 : int(row.y) + 110, int(row.x) - 110 : int(row.x) + 100].copy()
            turns.append(turn_between(HeadCrops(89, "dark").locate(crop).angle, row.angle))
    assert np.mean(np.array(turns) < 90) >= 0.95
    assert np.median(turns) < 2
