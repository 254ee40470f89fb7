import math

import pytest

from lvqscope.detectors.quality import BLURRED_BELOW, sharpness
from lvqscope.detectors.rules.base import find_objects
from lvqscope.detectors.rules.survey import survey_frames
from tests.detectors.scenes import GRAINS, HEADS, draw


@pytest.fixture(scope="module", params=[("sperm", HEADS), ("pollen", GRAINS)], ids=["sperm", "pollen"])
def judge(request):
    preset, cells = request.param
    calibration = survey_frames([draw(cells)], preset, 38, None)

    def sharpness_at(blur=0.7, gain=1, count=None):
        image = gain * draw(cells[:count], blur=blur)
        return sharpness(image, find_objects(image, calibration), calibration)

    return sharpness_at


@pytest.mark.parametrize("gain", [1e-4, 1, 5000])
def test_a_usual_frame_scores_one_at_any_gain(judge, gain):
    assert judge(gain=gain) == pytest.approx(1, abs=0.01)


def test_blur_lowers_the_score_until_the_frame_is_flagged(judge):
    assert judge() > judge(blur=1) > BLURRED_BELOW > judge(blur=2) > judge(blur=3)


def test_a_frame_without_objects_has_no_score(judge):
    assert math.isnan(judge(count=0))
