"""Every method through the real stages, on a table whose samples could give a leak away."""

import numpy as np
import pandas as pd
import pytest

from lvqscope.formats.answers import read_answers
from lvqscope.report.scores import METHODS
from lvqscope.stages.classify import classify
from lvqscope.stages.compare import compare
from lvqscope.stages.context import fit_context
from lvqscope.stages.folds import split_into_folds
from lvqscope.stages.held_out import train_folds
from lvqscope.stages.labels import attach_labels
from lvqscope.stages.predict import predict
from lvqscope.stages.table import import_table
from lvqscope.stages.train import train_model

SAMPLES, SIZE, CLASSES = 5, 120, 3


def probes():
    rng = np.random.default_rng(0)
    codes = np.concatenate([rng.choice(CLASSES, SIZE, p=np.roll([0.6, 0.3, 0.1], s)) for s in range(SAMPLES)])
    table = pd.DataFrame(1.3 * np.eye(CLASSES, 20)[codes] + rng.normal(size=(len(codes), 20))).add_prefix("f")
    return table.assign(sample=np.repeat(list("abcde"), SIZE), label=np.array(["oak", "ash", "elm"])[codes])


def run(results, table):
    """Each method's held-out answers by name, and predictions.csv."""
    work = results / "work"
    work.mkdir(parents=True)
    table.to_csv(results / "table.csv", index=False)
    training, contexts, features = (
        work / "training.npz",
        work / "context.npz",
        work / "features" / "table.npz",
    )
    shared = {"component": "table", "seed": 0}
    import_table(results, features, None, file=str(results / "table.csv"), label=None, sample=None, ignore=())
    attach_labels(results, folder="", files=[], keep=[])
    split_into_folds(results, count=SAMPLES, seed=0)
    fit_context(contexts, training, reliability=0.6, precision=None, **shared)
    for family in ("context", "prototype", "peer"):
        compare(
            work / "answers" / f"{family}.npz",
            training,
            contexts,
            family=family,
            reliability=0.6,
            settings={},
            **shared,
        )
    train_folds(
        work / "models", work / "answers" / "selected.npz", training, share=(0, 1), training={}, seed=0
    )
    model = results / "model.npz"
    train_model(
        model,
        training,
        None,
        name="t",
        source="table",
        simulated=True,
        pixel_size=None,
        training={},
        **shared,
    )
    classify(work / "evidence" / "table.npz", features, model, work / "folds.npz", [work / "models"])
    predict(results, model, work / "folds.npz", [work / "models"])
    names = np.unique(table["label"])
    answers = read_answers((work / "answers").iterdir(), "held_out")
    return pd.DataFrame({method: names[codes] for method, codes in answers.items()}), pd.read_csv(
        results / "predictions.csv"
    )


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    return run(tmp_path_factory.mktemp("honest"), probes())


def test_every_method_learns_and_the_predictions_are_the_scored_ones(honest):
    answers, predictions = honest
    assert set(answers) == set(METHODS)
    assert answers.drop(columns="majority").eq(probes()["label"], axis=0).mean().min() > 0.5
    assert predictions["predicted"].tolist() == answers["selected"].tolist()


def test_changing_a_test_folds_labels_changes_none_of_its_predictions(honest, tmp_path):
    table = probes()
    fold = table["sample"] == "c"
    table.loc[fold, "label"] = table.loc[fold, "label"].map({"oak": "ash", "ash": "elm", "elm": "oak"})
    answers, predictions = run(tmp_path, table)
    pd.testing.assert_frame_equal(answers[fold], honest[0][fold])
    pd.testing.assert_frame_equal(
        *(p.loc[fold, ["predicted", "confidence", "far"]] for p in (predictions, honest[1]))
    )
    assert not answers[~fold].equals(honest[0][~fold])


def test_with_shuffled_labels_every_method_scores_at_chance(tmp_path):
    table = probes()
    table["label"] = np.random.default_rng(1).permutation(table["label"])
    answers, _ = run(tmp_path, table)
    balanced = answers.eq(table["label"], axis=0).groupby(table["label"]).mean().mean()
    deviation = np.sqrt(2 / 9 / len(table))
    assert np.abs(balanced - 1 / CLASSES).max() < 3.5 * deviation
