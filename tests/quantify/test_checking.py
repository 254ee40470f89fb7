import numpy as np
import pandas as pd
import pytest

from lvqscope import checked_shares, plan_check
from lvqscope.api.object_labels import with_random_parts
from lvqscope.core.errors import InputError
from lvqscope.workfiles.checks import read_checks, write_checks
from tests.quantify.lab import apply, shares, slides, train
from tests.quantify.world import World

NAMES = np.array(["damaged", "intact"], object)


def sample(seed=0, hidden_errors=0.0, separation=4.2):
    """400 objects. The `hidden_errors` are damaged, whatever they look like."""
    world = World(separation=separation, seed=seed)
    probabilities, truth = world.sample([160, 240]), np.repeat(NAMES, [160, 240])
    truth[world.rng.random(400) < hidden_errors] = "damaged"
    answers = {"predicted": NAMES[probabilities.argmax(axis=1)], "confidence": probabilities.max(axis=1)}
    return pd.DataFrame(answers | {"truth": truth})


def answered(plan):
    return plan.assign(label=plan["truth"].where(plan["ask"], ""))


def checked(objects, **options):
    plan = plan_check(objects, **options)
    while (plan["ask"] & (plan["label"] == "")).any():
        plan = plan_check(answered(plan), **options)
    truth = (objects["truth"] == "damaged").mean()
    return {**checked_shares(plan).loc["damaged"], "truth": truth, "labels": plan["ask"].sum()}


def test_a_good_model_saves_most_of_the_280_labels_of_counting_by_hand():
    results = pd.DataFrame(checked(sample(seed)) for seed in range(8))
    assert results["labels"].mean() < 130
    assert results.eval("high - low").max() < 0.065 and results.eval("low <= truth <= high").all()


@pytest.mark.parametrize("hidden_errors", [0.1, 0.5])
def test_the_interval_holds_under_a_wrong_model(hidden_errors):
    results = pd.DataFrame(checked(sample(seed, hidden_errors), within=0.05) for seed in range(30))
    assert results.eval("low <= truth <= high").mean() >= 0.9 and results.eval("high - low").mean() < 0.11


def test_the_estimate_is_unbiased_under_a_wrong_model():
    objects = sample(hidden_errors=0.3)
    estimates = [
        checked_shares(answered(plan_check(objects, seed=seed)))["fraction"].iloc[0] for seed in range(60)
    ]
    assert np.mean(estimates) == pytest.approx((objects["truth"] == "damaged").mean(), abs=0.012)


def test_no_model_is_taken_at_its_word():
    """Fewer labels that all agree would often miss errors in three objects of a hundred."""
    objects = pd.DataFrame({"predicted": ["a", "b"] * 2000, "confidence": 1.0})
    assert 0.97 ** plan_check(objects)["ask"].sum() < 0.07


def test_a_stratum_that_shows_errors_draws_no_more_labels_than_its_like():
    plan = plan_check(pd.DataFrame({"predicted": [*"abcd"] * 200, "confidence": 1.0}), most=60)
    plan["label"] = plan["predicted"].where(plan["ask"], "")
    plan.loc[plan.index[plan["label"] == "b"][:3], "label"] = "a"
    asked = plan_check(plan).groupby("predicted")["ask"].sum()
    assert asked["b"] > 30 and asked["b"] == pytest.approx(asked["c"], abs=2)


def test_earlier_labels_are_facts_but_no_random_draw():
    objects = sample(separation=30).assign(label="")
    objects.loc[160:199, ["label", "truth"]] = "damaged"  # the model's only errors, found by eye
    plan = plan_check(objects)
    assert not plan.loc[160:199, "ask"].any()
    assert (
        checked_shares(plan.assign(label=plan["label"].mask(plan["ask"], plan["truth"])))["fraction"].iloc[0]
        == 0.5
    )


def test_a_model_that_gives_one_answer_is_checked_like_any():
    result = checked(sample().assign(predicted="intact", confidence=1.0))
    assert result["low"] <= 0.4 <= result["high"] and 250 < result["labels"] < 330


def test_bad_input_is_named():
    with pytest.raises(InputError, match=r"such as 0\.03"):
        plan_check(sample(), within=3)
    with pytest.raises(InputError, match="lack the column `confidence`"):
        plan_check(sample().drop(columns="confidence"))
    with pytest.raises(InputError, match="Give a `label`"):
        checked_shares(plan_check(sample()))


def test_a_stored_check_gives_an_unfit_sample_its_share_while_its_objects_stay(tmp_path):
    model = train(*slides({day: {"ash": 40, "elm": 40} for day in "abc"}, separation=4))
    objects, features = slides({"=1": {"ash": 100, "elm": 300}}, labelled=False, separation=4, seed=1)
    objects["object_id"], features = (
        objects.index.astype(str),
        features + 4 * np.eye(8, dtype=np.float32)[0] + 2,
    )
    plan = plan_check(objects.assign(**apply(model, objects, features).objects), within=0.02)
    write_checks(tmp_path / "checks.csv", plan)
    checks, labelled = read_checks(tmp_path / "checks.csv"), objects.assign(label=answered(plan)["label"])

    assert set(shares(model, objects, features, checks=checks)["basis"]) == {"guess"}
    ash = shares(model, labelled, features, checks=checks).loc["=1", "ash"]
    assert ash["basis"] == "check" and ash["count"] > 200
    assert 0.15 < ash["low"] <= 0.25 <= ash["high"] < 0.35
    assert set(shares(model, labelled[1:].reset_index(), features[1:], checks=checks)["basis"]) == {"guess"}


def test_a_model_that_doubts_without_erring_is_checked_with_fewer_labels_in_rounds():
    objects = pd.DataFrame({"predicted": ["a", "b"] * 400, "confidence": 0.88})
    at_once = plan_check(objects)["ask"].sum()
    plan = plan_check(objects, most=50)
    assert plan["ask"].sum() == 50
    while (plan["ask"] & (plan["label"] == "")).any():
        plan = plan_check(plan.assign(label=plan["predicted"].where(plan["ask"], "")), most=50)
    assert plan["ask"].sum() < 0.7 * at_once


def test_the_random_part_of_a_check_shows_the_models_true_error_rate():
    plans = [answered(plan_check(sample(seed, separation=3), within=0.04)) for seed in range(30)]
    objects = pd.concat(plans, keys=map(str, range(30)), names=["sample"]).reset_index("sample")
    objects = objects.reset_index(drop=True).reset_index(names="object_id")
    labels = objects[["label"]].assign(chosen=np.where(objects["ask"], "check", ""))
    labels.loc[objects.index[objects["ask"]][::50], "chosen"] = "grid"

    chosen = with_random_parts(labels, objects, objects)["chosen"]
    wrong = objects["predicted"] != objects["truth"]
    assert wrong[objects["ask"]].mean() > 1.5 * wrong.mean()
    assert wrong[chosen == "random"].mean() == pytest.approx(wrong.mean(), abs=0.015)
    assert (chosen == "random").sum() > 1000 and (chosen == "grid").equals(labels["chosen"] == "grid")
