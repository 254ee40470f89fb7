"""Every method through the real stages, on a table whose samples could give a leak away."""

import numpy as np
import pandas as pd
import pytest

from lvqscope.core.reading import Reading
from lvqscope.stages.attach_labels import attach_labels
from lvqscope.stages.classify_batch import classify_batch
from lvqscope.stages.compare_methods import compare_methods
from lvqscope.stages.fit_context import fit_context
from lvqscope.stages.import_table import import_table
from lvqscope.stages.make_folds import make_folds
from lvqscope.stages.predict_samples import predict_samples
from lvqscope.stages.train_folds import train_folds
from lvqscope.stages.train_model import train_model
from lvqscope.ui.report.scores import METHODS
from lvqscope.workfiles.answers import read_answers
from lvqscope.workfiles.places import TABLE_BATCH

SAMPLES, SIZE, CLASSES = 5, 120, 3
FILES = "index labels folds training_set base_answers models model evidence predictions"


def probes():
    rng = np.random.default_rng(0)
    codes = np.concatenate([rng.choice(CLASSES, SIZE, p=np.roll([0.6, 0.3, 0.1], s)) for s in range(SAMPLES)])
    table = pd.DataFrame(1.3 * np.eye(CLASSES, 20)[codes] + rng.normal(size=(len(codes), 20))).add_prefix("f")
    return table.assign(sample=np.repeat(list("abcde"), SIZE), label=np.array(["oak", "ash", "elm"])[codes])


def run(work, table):
    """Each method's held-out answers by name, and predictions.csv."""
    table.to_csv(work / "table.csv", index=False)
    files = {name: work / f"{name}.npz" for name in FILES.split()} | {"features": work / f"{TABLE_BATCH}.npz"}

    def stage(function, reads="", writes="", **settings):
        inputs = {name: files[name] for name in reads.split()}
        outputs = {f"to_{name}": files.get(name, work / f"{name}.csv") for name in writes.split()}
        function(**inputs, **outputs, **settings)

    shared, no_columns = {"component": "table", "seed": 0}, dict.fromkeys(["label_column", "sample_column"])
    features, fold_models = [files["features"]], [files["models"]]
    stage(
        import_table,
        "",
        "objects images index features",
        file=work / "table.csv",
        default_sample="",
        ignore_columns=(),
        **no_columns,
    )
    stage(
        attach_labels,
        "index",
        "problems",
        to_labels=files["labels"],
        keep_labels=(),
        reading=Reading(),
        **dict.fromkeys(["folder", "labels", "page_labels", "marked"]),
    )
    stage(
        make_folds,
        "index labels",
        "table folds training_set",
        features=features,
        name="t",
        count=SAMPLES,
        one_class_will_do=False,
        seed=0,
    )
    stage(
        fit_context,
        "training_set",
        to_answers=files["base_answers"],
        reliability=0.6,
        precision=None,
        seed=0,
    )
    for family in ("context", "prototype", "peer"):
        stage(
            compare_methods,
            "training_set base_answers",
            to_answers=work / "answers" / f"{family}.npz",
            family=family,
            reliability=0.6,
            settings={},
            **shared,
        )
    stage(
        train_folds,
        "training_set",
        "models",
        to_answers=work / "answers" / "selected.npz",
        share=(0, 1),
        training={},
        seed=0,
    )
    origin = {"name": "t", "preset": "pollen", "source": "table", "simulated": True, "pixel_size": None}
    stage(train_model, "training_set index", "model", features=features, training={}, **origin, **shared)
    stage(classify_batch, "features model folds", "evidence", fold_models=fold_models)
    stage(
        predict_samples,
        "index labels model folds",
        "objects predictions",
        evidence=[files["evidence"]],
        fold_models=fold_models,
    )
    names = np.unique(table["label"])
    answers = read_answers((work / "answers").iterdir(), "held_out")
    by_method = pd.DataFrame({method: names[codes] for method, codes in answers.items()})
    return by_method, pd.read_csv(work / "objects.csv")


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    return run(tmp_path_factory.mktemp("honest"), probes())


def test_every_method_learns_and_the_predictions_are_the_scored_ones(honest):
    answers, predictions = honest
    assert set(answers) == set(METHODS) - {"gmlvq_paper_features"}  # a table has one component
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
