"""The papers' experiments on small made-up data, with the long runs cut short."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lvqscope.core.difference import Difference
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.splits import deal_groups
from lvqscope.paper import active_trials, hlvq_trials
from lvqscope.paper.active_trials import ActiveExperiment
from lvqscope.paper.hlvq_sections import hlvq_sections
from lvqscope.paper.repeats import over_repeats, with_difference
from lvqscope.paper.run import run_experiments
from lvqscope.stages.write_paper import write_paper


@pytest.fixture(scope="module", autouse=True)
def short_runs():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(hlvq_trials, "STEPS", 2000)
        patch.setattr(active_trials, "CURVE_EPOCHS", 2)
        patch.setattr(active_trials, "_SIZES", (20, 60))
        yield


def training_set(features, codes, samples, unit="sample", component="table"):
    rows = np.arange(len(codes))
    groups = samples if unit == "sample" else rows
    classes = [f"=class ${code}" for code in range(codes.max() + 1)]
    folds = deal_groups(np.maximum(codes, 0), groups, 3, 0)
    features = {component: features.astype(np.float32)}
    return TrainingSet(
        features, classes, unit, rows, codes, samples, groups, rows, folds, codes >= 0, rows < 0, rows < 0
    )


def look_alikes(seasonal):
    """Classes 2 and 3 look the same, and each sample holds one of them.

    In seasons, the mix of the clear classes 0 and 1 tells which. Otherwise it only tells the samples apart.
    """
    rng, samples = np.random.default_rng(0), np.repeat(np.arange(6), 160)
    mix = 0.15 + 0.7 * (samples % 2 if seasonal else samples / 5)
    place = np.arange(len(samples)) % 160
    codes = np.where(place < 100, place < 100 * mix, 2 + samples % 2)
    features = rng.normal(size=(len(codes), 3)) + 6 * np.eye(3)[np.minimum(codes, 2)]
    features[::50, 0] = np.nan
    return training_set(features, np.where(np.arange(len(codes)) % 17 == 0, -1, codes), samples)


def run(data, folder):
    run_experiments(data, next(iter(data.features)), "made up", True, folder, 0, 2, 0.8, Path("made up.csv"))
    sections = json.loads((folder / "index.json").read_text())["sections"]
    return sections, " ".join(sentence for section in sections for sentence in section["text"])


def accuracies(folder):
    table = pd.read_csv(folder / "hlvq_controls.csv", index_col=["protocol", "model", "method"])
    return table["accuracy"].sort_index()


@pytest.fixture(scope="module")
def seasons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seasons")
    return folder, *run(look_alikes(seasonal=True), folder)


def test_the_index_lists_files_that_exist_and_says_simulated(seasons):
    folder, sections, text = seasons
    figures, tables = (
        [item["file"] for part in sections for item in part[kind]] for kind in ("figures", "tables")
    )
    assert len(figures) == 7
    assert all((folder / name).read_bytes().startswith(b"\x89PNG") for name in figures)
    assert [len(pd.read_csv(folder / name)) for name in tables] == [8, 4, 5, 27]
    assert "simulated" in text
    assert "nan" not in text


def test_table_one_summarises_two_schedules_from_five_initialisations(seasons):
    runs, table = (pd.read_csv(seasons[0] / name) for name in ("hlvq_runs.csv", "hlvq_table_1.csv"))
    chosen = runs.query("cost == 'paper' and method == 'hlvq'")
    assert chosen.groupby("schedule")["seed"].nunique().tolist() == [5, 5]
    assert table.loc[0, "accuracy"] == pytest.approx(chosen["accuracy"].mean(), abs=1e-3)
    assert table.loc[0, "published_accuracy"] == 0.855


def test_true_context_helps_on_held_out_samples(seasons):
    held_out = accuracies(seasons[0])["held_out", "total"]
    assert held_out["hlvq"] > 0.9 > 0.7 > held_out["hlvq_no_context"]


def test_context_that_only_names_the_sample_helps_under_the_papers_protocol_alone(tmp_path):
    sections = hlvq_sections(tmp_path, look_alikes(seasonal=False), "table", 0, 0.8)
    scores = accuracies(tmp_path)
    assert scores["paper", "total", "hlvq"] > 0.7
    assert scores["held_out", "total", "hlvq"] < 0.55
    assert "the model recognises samples" in " ".join(sections[1].text)


def test_one_sample_of_pictures_gets_the_curves_and_a_reason_for_the_rest(tmp_path):
    codes = np.arange(30) % 3
    pixels = np.random.default_rng(0).normal(size=(30, 665)) + codes[:, None]
    sections, text = run(training_set(pixels, codes, 0 * codes, "object", "patch"), tmp_path)
    assert "P = 20 objects" in text
    assert "come from one sample" in text
    assert [len(section["figures"]) for section in sections] == [0, 3, 1, 1, 0]


def test_a_handful_of_objects_gets_reasons_only(tmp_path):
    codes = np.arange(9) % 2
    sections, text = run(training_set(np.eye(9), codes, np.arange(9) // 3), tmp_path)
    assert text.count("Not run") == 2
    assert not any(section["figures"] for section in sections)


def test_with_labels_that_mean_nothing_no_learner_beats_chance():
    rng = np.random.default_rng(0)
    data = training_set(rng.normal(size=(900, 40)), np.arange(900) % 2, np.arange(900) // 50)
    errors = (
        ActiveExperiment(data, "table", 0, 3).learning_curves().groupby(["protocol", "step_size", "rule"])
    )
    assert errors["error"].mean().between(0.44, 0.6).all()


def test_differences_are_paired_by_repeat_with_students_interval():
    shared = {"protocol": "paper", "step_size": "eta", "objects": 180, "steps": 1}
    rules = {"rule": ["lvq1"] * 3 + ["once"] * 3, "repeat": [0, 1, 2, 2, 1, 0]}
    errors = pd.DataFrame(shared | rules | {"error": [0.1, 0.3, 0.5, 0.53, 0.32, 0.11]})
    reach = 4.302653 * 0.01 / np.sqrt(3)
    result = over_repeats(with_difference(errors, "lvq1"), ["rule"], "difference").loc["once"]
    assert result.tolist() == pytest.approx([0.02, 0.02 - reach, 0.02 + reach])


def test_the_page_is_in_words_and_names_its_origin_and_each_figures_counterpart(seasons, tmp_path):
    folder, sections, _ = seasons
    write_paper(experiments=[folder / "index.json"], to_page=tmp_path / "p", results=tmp_path, version="9.8")
    page = (tmp_path / "p").read_text()
    assert re.search(r"Written on \d{4}-\d\d-\d\d .* by lvqscope 9.8", page)
    assert "<dt>Input<dd>made up.csv" in page and "<dt>Seed<dd>0" in page
    assert re.findall(r'"><figcaption><b>(.*?)\.</b>', page.replace("&#39;", "'")) == [
        "As Ogole's Fig. 4 and 5",
        *["Not in the paper"] * 2,
        "As Ogole's Fig. 6",
        "As Ogole's Fig. 7",
        "Zühlke et al. describe this beside Table 1, without a figure",
        "Not in the paper",
    ]
    tables = [table for section in sections for table in section["tables"]]
    cells = " ".join(cell for table in tables for row in [table["header"], *table["rows"]] for cell in row)
    assert not re.search(r"_|nan|[-−]0\.0\b", cells)
    assert not any(re.search(r"-0\.0\b", (folder / table["file"]).read_text()) for table in tables)
    first = dict(zip(tables[2]["header"], tables[2]["rows"][0], strict=True))
    assert (first["Method"], first["Published accuracy"]) == ("Euclidean–Euclidean", "85.5%")


@pytest.mark.parametrize(
    ("differences", "said"),
    [
        ([-0.1, -0.1, -0.1], "unclear −10.0 points (no interval, since all draws tie)"),
        ([-0.1], "unclear −10.0 points (no interval, since all draws tie)"),
        ([-1e-17, 0, 0], "unclear 0.0 points (no interval, since all draws tie)"),
        ([-0.09, -0.1, -0.11], "lower −10.0 points (95% interval −12.5 to −7.5)"),
    ],
)
def test_repeats_that_tie_give_no_verdict(differences, said):
    table = pd.DataFrame({"rule": "once", "difference": differences})
    difference = Difference(*over_repeats(table, ["rule"], "difference").iloc[0])
    assert f"{difference.verdict('higher', 'lower', 'unclear')} {difference}" == said


@pytest.mark.parametrize(
    ("samples", "twins", "cause"),
    [
        (np.arange(9) % 2, np.arange(9), "takes labels in 3 samples"),
        (np.arange(9) // 3, np.arange(9) % 3, "share identical objects"),
        (np.arange(9) % 3, np.arange(9), "labelled in one sample only"),
    ],
)
def test_it_says_why_no_sample_is_held_out(samples, twins, cause, tmp_path):
    data = replace(training_set(np.eye(9), np.arange(9) % 3, samples, "object"), twins=twins)
    assert cause in run(data, tmp_path)[1]
