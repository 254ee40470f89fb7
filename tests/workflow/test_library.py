"""A notebook gets what the pipeline writes."""

import shutil

import numpy as np
import pandas as pd
import PIL.Image
import pytest
from sklearn.utils.estimator_checks import check_estimator

import lvqscope
from lvqscope.core.errors import InputError
from tests.workflow.lab import write_table


def same(found, written):
    found, written = (
        table.assign(reason=table["reason"].astype(object).fillna("")) for table in (found, written)
    )
    pd.testing.assert_frame_equal(
        found.reset_index(drop=True),
        written.reset_index(drop=True),
        check_dtype=False,
        atol=1e-3,
    )


@pytest.fixture(scope="module")
def frame(finished):
    return min((finished.folder / "monday/frames").glob("*/*"))


def test_find_objects_gives_objects_csv_from_a_path_or_an_array(frame, empty_lab):
    (empty_lab.folder / "frames").mkdir()
    file = shutil.copy(frame, empty_lab.folder / "frames")
    empty_lab.configure({"d": {"preset": "sperm", "frames": "frames", "pixel_size": 0.3}})
    empty_lab.run("segment")
    found = lvqscope.find_objects(file, preset="sperm", pixel_size=0.3)
    same(found, empty_lab.table("d/objects.csv"))
    assert found["accepted"].sum() > 10
    from_array = lvqscope.find_objects(np.asarray(PIL.Image.open(file).convert("RGBA")), preset="sperm")
    assert from_array[["x", "y", "angle"]].equals(found[["x", "y", "angle"]])


def test_analyse_gives_the_objects_and_predictions_of_a_run_with_that_model(finished, frame):
    found = lvqscope.load_model(str(finished.folder / "results/boar/model.npz")).analyse(frame)
    written = finished.table("monday/objects.csv").merge(finished.table("monday/predictions.csv"), how="left")
    written = written[written["image"] == f"{frame.parent.name}/{frame.name}"]
    columns = [
        "sample",
        "x",
        "y",
        "length",
        "width",
        "angle",
        "accepted",
        "reason",
        "predicted",
        "confidence",
    ]
    same(found[columns], written[columns])


def test_a_blank_frame_gives_an_empty_table(finished):
    found = lvqscope.load_model(finished.folder / "results/boar/model.npz").analyse(
        np.zeros((99, 99), np.uint8)
    )
    assert found.empty and {"x", "predicted", "confidence"} <= set(found)


@pytest.mark.parametrize(
    ("image", "settings", "message"),
    [
        ("nowhere.png", {}, "nowhere.png: cannot read"),
        (np.zeros((3, 50, 50)), {}, "in .3, 50, 50."),
        (np.zeros((50, 50)), {"preset": "blood"}, "Choose from sperm, pollen"),
        (np.zeros((50, 50)), {"object_length": -1}, "object_length must be a positive number"),
    ],
)
def test_bad_input_is_named(image, settings, message):
    with pytest.raises(InputError, match=message):
        lvqscope.find_objects(image, **{"preset": "sperm"} | settings)


def test_the_estimator_is_the_model_that_a_table_trains(empty_lab):
    write_table(empty_lab.folder / "t.csv", shift=2.0)
    empty_lab.configure({"t": {"preset": "pollen", "table": "t.csv", "folds": 2}}, seed=5)
    empty_lab.run("results/t/model.npz")
    table = pd.read_csv(empty_lab.folder / "t.csv")
    fitted = lvqscope.PrototypeClassifier(random_state=5).fit(table[["size"]], table["label"])
    stored = lvqscope.load_model(empty_lab.folder / "results/t/model.npz").classifier
    expected = stored.classify({"table": table[["size"]].to_numpy(np.float32)}).probabilities
    assert fitted.predict_proba(table[["size"]]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_the_estimator_keeps_scikit_learns_contract():
    rounding = {"check_methods_subset_invariance": "it asks for 1e-7, and the model works in float32"}
    results = check_estimator(lvqscope.PrototypeClassifier(), on_fail=None, expected_failed_checks=rounding)
    assert [(one["check_name"], one["exception"]) for one in results if one["status"] == "failed"] == []


def test_a_rows_probabilities_do_not_depend_on_the_other_rows():
    X = np.random.default_rng(0).normal(size=(30, 3))
    fitted = lvqscope.PrototypeClassifier().fit(X, X[:, 0] > 0)
    one_by_one = np.vstack([fitted.predict_proba(row[None]) for row in X])
    assert one_by_one == pytest.approx(fitted.predict_proba(X), abs=1e-4)
