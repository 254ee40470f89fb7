from types import SimpleNamespace

import pandas as pd
import pytest

from lvqscope.detectors.rejection import AT_BORDER, TOO_FAINT, TOO_SMALL
from lvqscope.presets import PRESETS
from lvqscope.ui.report.found_warnings import segmentation_warnings


def warnings(rejected, reason="", length=30.0, amended=0, searched=30, preset="pollen"):
    """For two samples of 50 accepted objects, of which the second also has rejected ones."""
    rows = [(sample, "", 30.0) for sample in "ab" for _ in range(50)] + [("b", reason, length)] * rejected
    found = pd.DataFrame(rows, columns=["sample", "reason", "length"])
    found = found.assign(accepted=found["reason"] == "", amended=found.index < amended, frame=found["sample"])
    found["image"] = found["sample"]
    images = pd.DataFrame({"image": ["a", "b"], "flag": "", "accepted": 50})
    store = SimpleNamespace(found=found, objects=found[found["accepted"]], images=images)
    detector = SimpleNamespace(object_length=searched)
    return " ".join(segmentation_warnings(store, detector, PRESETS[preset], False))


def test_one_sample_that_loses_much_is_named_with_the_reason():
    assert "33% in b. The commonest reason is “too faint”" in warnings(25, TOO_FAINT)


@pytest.mark.parametrize("ordinary", [(5, TOO_FAINT), (40, AT_BORDER), (60, TOO_SMALL, 5.0)])
def test_ordinary_rejections_raise_no_alarm(ordinary):
    assert warnings(*ordinary) == ""


def test_specks_count_where_they_outnumber_the_objects():
    assert "“too small”" in warnings(150, TOO_SMALL, 5.0)


def test_many_objects_that_only_labels_found_are_a_sign_of_more():
    assert "Labels brought in 10 objects" in warnings(0, amended=10)


def test_at_the_wrong_scale_the_advice_follows_the_objects_and_not_their_pieces():
    advice = warnings(300, TOO_SMALL, 5.0, searched=12, preset="sperm")
    assert "set object_length: 30" in advice and "lower" not in advice
