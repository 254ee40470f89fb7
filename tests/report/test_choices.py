"""What the report chooses to say and to show."""

import base64
from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd
import pytest

from lvqscope.core.wording import natural_key, signed
from lvqscope.detectors.rejection import AT_BORDER, TOO_FAINT
from lvqscope.io.pictures import jpeg
from lvqscope.ui.report.frame_choice import choose_frames
from lvqscope.ui.report.samples import sample_results
from lvqscope.ui.report.sprites import sprites_within
from lvqscope.ui.report.summary import plain_summary
from lvqscope.ui.report.trust import borrowed_model_sentences, margin_sentences
from tests.report.made_up import samples_table


def test_numbers_in_names_sort_by_size_and_zero_has_no_sign():
    names = ["7", "007a", "10", "a", "Boar 2", "boar 10", "Boar 10b", "Boar²"]
    assert sorted(names[3:] + names[:3], key=natural_key) == names
    assert [signed(value) for value in (-0.04, -0.06, 0.06)] == ["0.0", "−0.1", "+0.1"]


def test_doubtful_frames_come_first_and_then_the_most_usual_of_each_sample():
    counts = [10, 30, 20, 0, 10, 10, 10]
    images = pd.DataFrame({"sample": ["s10"] * 3 + ["s2"] * 4, "accepted": counts, "sharpness": 1.0})
    images["flag"] = np.where(images["accepted"] == 0, "empty", "")
    rows = [(frame, "") for frame, count in enumerate(counts) for _ in range(count)]
    found = pd.DataFrame(rows + [(4, TOO_FAINT)] * 8 + [(6, AT_BORDER)] * 8, columns=["frame", "reason"])
    found = found.assign(accepted=found["reason"] == "", length=30.0, sample="")
    unsure = np.array([frame == 5 for frame, _ in rows])
    assert choose_frames(images, found, unsure, 30, fewest=1) == [
        (4, "8 of 18 objects were rejected"),
        (5, "The model is unsure of 10 of 10 objects"),
        (3, "No object was accepted"),
        (6, ""),
        (2, ""),
    ]


@pytest.mark.parametrize(("budget", "side"), [(10**7, 48), (40_000, 32)])
def test_each_thumbnail_lies_in_its_tile_and_shrinks_before_any_is_left_out(budget, side):
    greys = np.random.default_rng(0).integers(256, size=600)
    thumbnails = [jpeg(np.full((48, 48), grey, np.uint8)) for grey in greys]
    sprites = sprites_within(thumbnails, budget, bytes_beside=60)
    encoded = (base64.b64decode(picture.partition(",")[2]) for picture in sprites["pictures"])
    grid = np.vstack([cv2.imdecode(np.frombuffer(one, np.uint8), cv2.IMREAD_GRAYSCALE) for one in encoded])
    assert grid.shape[1] == side * sprites["columns"]
    middles = grid[side // 2 :: side, side // 2 :: side].ravel()[: sprites["count"]]
    assert middles == pytest.approx(greys[: sprites["count"]], abs=6)
    assert sum(map(len, sprites["pictures"])) + 60 * sprites["count"] < 1.05 * budget


@pytest.mark.parametrize(
    ("imaged", "basis", "cause"),
    [
        (0.01, "model", "chance in which"),
        (0.09, "model", "the model's answers"),
        (0, "labels", "labelled"),
    ],
)
def test_the_opening_gives_the_margin_and_what_would_narrow_it(imaged, basis, cause):
    reach = np.repeat([0.1, 0.1, 0.25], 2)
    bounds = {"low": 0.5 - imaged, "high": 0.5 + imaged, "whole_low": 0.5 - reach, "whole_high": 0.5 + reach}
    (sentence,) = margin_sentences(
        samples_table(list("abc"), ["x", "y"], fraction=0.5, basis=basis, **bounds)
    )
    assert "up to 10 percentage points in the usual sample, and by 25 in c" in sentence and cause in sentence


def test_the_terminal_gets_each_samples_shares_and_the_warnings():
    bounds = {"whole_low": [0.2, 0.7] * 30, "whole_high": [0.3, 0.8] * 30, "fraction": [0.25, 0.75] * 30}
    table = samples_table([f"b{number}" for number in range(30, 0, -1)], ["dead", "live"], **bounds)
    lines = plain_summary("boar", False, "Many.", sample_results(table, "boar"), ["Mind."]).splitlines()
    assert lines[2] == "  b2     300 objects  25% dead (20% to 30%), 75% live (70% to 80%)"
    assert [lines[-3], lines[-1]] == ["  and 10 more samples", "  Warning: Mind."]
    assert "intervals are for whole samples" in lines[-2]


def test_guesses_that_were_confirmed_do_not_flatter_a_borrowed_model():
    model = SimpleNamespace(origin=SimpleNamespace(labelled_objects=200, dataset="week1"))
    answers = pd.DataFrame({"label": ["a", "b", "a", "a", "b", ""], "predicted": "a"})
    chosen = pd.Series(["random", "", "grid", "frame", "uncertain", ""])
    assert "agrees with 50.0% of the 2 labels" in borrowed_model_sentences(model, answers, chosen)[0]


def test_the_opening_says_when_no_share_rests_on_the_model():
    table = samples_table(["a", "b"], ["x", "y"], basis="check")
    assert margin_sentences(table)[1].startswith("Every sample is checked")
    assert len(margin_sentences(table.assign(basis=["check", "check", "guess", "guess"]))) == 1
