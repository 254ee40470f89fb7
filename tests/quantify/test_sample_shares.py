"""The table of samples, from training to result."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lvqscope.api.model import Trained
from lvqscope.api.model_file import read_model
from lvqscope.api.series import stills
from lvqscope.core.errors import InputError
from lvqscope.ui.report.page import render
from lvqscope.ui.report.samples import novelty_warnings, result_sentences, sample_results
from tests.quantify.lab import apply, shares, slides, train

STORED = Path(__file__).parents[1] / "released" / "format1"
MIXED = {f"day {day}": {"ash": 60, "elm": 60, "oak": 60} for day in range(4)}


@pytest.fixture(scope="module")
def model():
    return train(*slides(MIXED, separation=4))


def new(counts, labelled=False, separation=4):
    return slides({"new": counts}, labelled, separation, seed=1)


def table(samples):
    return render("samples.html", samples=sample_results(samples, "traps", 10**6))


@pytest.mark.parametrize(
    "training",
    [
        pytest.param({name: {name: 40} for name in ("ash", "elm", "oak")}, id="one slide a class"),
        pytest.param({f"{name} {n}": {name: 20} for name in ("ash", "elm", "oak") for n in (1, 2)}, id="two"),
        pytest.param(
            {"a": {"ash": 40}} | {day: {"elm": 30, "oak": 30} for day in "bcd"}, id="beside mixed ones"
        ),
        pytest.param(
            {"a": {"ash": 40, "elm": 1}, "b": {"elm": 40, "oak": 1}, "c": {"oak": 40}}, id="nearly pure"
        ),
    ],
)
def test_pure_reference_slides_give_a_model_that_counts_rightly(training):
    result = shares(train(*slides(training)), *new({"ash": 70, "elm": 25, "oak": 5}, separation=7)).loc["new"]
    assert result["fraction"].tolist() == pytest.approx([0.7, 0.25, 0.05, 0], abs=0.025)
    assert result.loc["ash", "low"] > 0.25


def test_one_label_of_a_non_object_hardly_changes_the_intervals():
    training = {day: {"ash": 25, "elm": 25} for day in "abcd"}
    widths = [
        shares(train(*slides(training | extra, separation=4)), *new({"ash": 60, "elm": 140})).eval(
            "high - low"
        )
        for extra in ({}, {"d": training["d"] | {"not_an_object": 1}})
    ]
    assert widths[1]["new", "ash"] < 1.25 * widths[0]["new", "ash"] < 0.25


def test_a_sample_labelled_in_full_gives_the_hand_count_whatever_the_model_says(model):
    objects, features = new({"oak": 18})
    objects["label"] = ["ash"] * 12 + ["Elm"] * 3 + ["yew"] * 3
    result = shares(model, objects, features).loc["new"]
    for column in ("fraction", "low", "high"):
        assert result[column].to_dict() == pytest.approx(
            {"ash": 12 / 18, "elm": 3 / 18, "oak": 0, "unknown_class": 0, "yew": 3 / 18}, abs=1e-6
        )
    assert result.loc["oak", "count"] >= 16 and set(result["basis"]) == {"labels"}


def test_labelled_objects_count_as_labelled_beside_the_others(model):
    objects, features = new({"oak": 100})
    objects.loc[:39, "label"] = "ash"
    ash = shares(model, objects, features).loc["new", "ash"]
    assert ash["low"] == 0.4 and ash["fraction"] == pytest.approx(0.4, abs=0.03) and ash["high"] < 0.5


def test_a_class_that_is_not_counted_keeps_its_number_but_leaves_the_sum(model):
    result = shares(model, *new({"ash": 30, "elm": 10, "oak": 60}, labelled=True), not_counted=["Oak"]).loc[
        "new"
    ]
    np.testing.assert_array_equal(result["fraction"], [0.75, 0.25, np.nan, 0])
    assert result.loc["oak", "estimate"] == 60
    with pytest.raises(InputError, match="names oek, but the classes are ash, elm, oak"):
        shares(model, *new({"ash": 3}), not_counted=["oek"])


def test_a_class_that_training_never_saw_gets_its_own_share(model):
    clean, mixed = (apply(model, *new({"ash": 80, "elm": 80, name: 40})).samples for name in ("oak", "yew"))
    assert (
        clean["fraction"].iloc[-1] == 0
        and not novelty_warnings(clean, "traps")
        and "unknown" not in table(clean)
    )
    assert mixed["fraction"].tolist() == pytest.approx([0.4, 0.4, 0, 0.2], abs=0.08)
    assert "unknown_class" in novelty_warnings(mixed, "traps")[0] and "unknown_class" in table(mixed)


def test_a_sample_that_the_model_does_not_fit_gets_no_headline(model):
    objects, features = new({"ash": 50, "elm": 50})
    samples = apply(model, objects, features + 2.5).samples
    assert samples[["low", "high", "unfamiliar", "basis"]].drop_duplicates().to_numpy().tolist() == [
        [0, 1, True, "guess"]
    ]
    assert not result_sentences(samples) and "No share" in table(samples)
    assert novelty_warnings(samples, "traps")[0].endswith("lvqscope label --dataset traps --check new")


@pytest.mark.parametrize(("size", "noted"), [(199, True), (200, False)])
def test_the_report_gives_the_interval_for_the_whole_sample_and_notes_a_small_count(model, size, noted):
    samples = apply(model, *new({"ash": size - 100, "elm": 100}, labelled=True)).samples
    assert "50% elm (43% to 57%)" in result_sentences(samples)[0] and "43%–57%" in table(samples)
    assert ("Fewer than 200 objects" in table(samples)) == noted


def test_a_samples_result_does_not_depend_on_the_others(model):
    objects, features = slides(MIXED, labelled=False, separation=4, seed=2)
    last = (objects["sample"] == "day 3").to_numpy()
    alone = shares(model, objects[last].reset_index(drop=True), features[last])
    assert shares(model, objects, features).loc[["day 3"]].equals(alone)


def test_a_model_of_format_1_gives_shares_near_its_plain_counts():
    model = read_model(STORED / "table.npz")
    table = pd.read_csv(STORED / "simulated.csv")
    features = table[model.origin.columns["table"]].to_numpy(np.float32)
    objects = pd.DataFrame({"sample": "all", "label": "", "fold": -1, "frame": 0, **stills(len(table))})
    result = shares(Trained(model.classifier, model.errors), objects, features)
    assert result["fraction"].tolist() == pytest.approx((result["count"] / len(table)).tolist(), abs=0.05)
    assert 0 < result.eval("high - low").max() < 0.5  # it has few labels


def test_non_objects_are_outside_the_sum_and_alone_give_no_share():
    model = train(*slides({day: {"ash": 30, "elm": 30, "not_an_object": 15} for day in "abcd"}, separation=5))
    contents = {"dirty": {"ash": 30, "elm": 10, "not_an_object": 60}, "dirt": {"not_an_object": 60}}
    fractions = shares(model, *slides(contents, labelled=False, separation=5, seed=1))["fraction"]
    np.testing.assert_allclose(fractions["dirty"], [0.75, 0.25, np.nan, 0], atol=0.04)
    assert fractions["dirt"].isna().all()
