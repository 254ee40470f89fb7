import math

import pytest

from lvqscope.core.frames import Frame
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.heads.rules import HeadRules
from lvqscope.detectors.quality import BLURRED_BELOW, sharpness
from tests.detectors.fitting import fitted
from tests.detectors.scenes import GRAINS, HEADS, draw


@pytest.fixture(scope="module", params=[(HeadRules, HEADS), (GrainRules, GRAINS)], ids=["sperm", "pollen"])
def judge(request):
    kind, cells = request.param
    rules = fitted(kind, [draw(cells)], 38)

    def sharpness_at(blur=0.7, gain=1, count=None):
        image = gain * draw(cells[:count], blur=blur)
        return sharpness(image, rules.detect(Frame(image)), rules)

    return sharpness_at


@pytest.mark.parametrize("gain", [1e-4, 1, 5000])
def test_a_usual_frame_scores_one_at_any_gain(judge, gain):
    assert judge(gain=gain) == pytest.approx(1, abs=0.01)


def test_blur_lowers_the_score_until_the_frame_is_flagged(judge):
    assert judge() > judge(blur=1) > BLURRED_BELOW > judge(blur=2) > judge(blur=3)


def test_a_frame_without_objects_has_no_score(judge):
    assert math.isnan(judge(count=0))
