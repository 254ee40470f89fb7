"""Files as users have stored them. They must keep opening and keep their meaning, so never make them anew."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

from lvqscope.api.measuring import rounded_features
from lvqscope.api.model_file import read_model, write_model
from lvqscope.core.detection import Detection
from lvqscope.core.errors import InputError
from lvqscope.io.images import read_image
from lvqscope.io.labels import read_labels
from tests.workflow.lab import Lab

STORED = Path(__file__).parent / "format1"


def test_the_classifiers_answer_as_they_did_for_the_objects_that_were_found_then():
    expected = pd.read_csv(STORED / "expected.csv")
    for name in ("sperm", "pollen"):
        model = read_model(STORED / f"{name}.npz")
        with np.load(STORED / f"{name}.outlines.npz") as then:
            found = [
                Detection(*row, outline)
                for row, outline in zip(then["measures"].tolist(), then["outlines"], strict=True)
            ]
        image = read_image(STORED / name / "simulated.jpg")
        features = rounded_features(image, found, model.detector.object_length, list(model.origin.columns))
        probabilities = model.classifier.classify(features).probabilities
        probabilities = model.classifier.apply_context(probabilities, np.zeros(len(found), int))
        own = expected[expected["dataset"] == name]
        assert probabilities.max(axis=1) == pytest.approx(own["confidence"].to_numpy(), abs=0.002)
        assert model.classifier.classes[probabilities.argmax(axis=1)].tolist() == own["predicted"].tolist()


def test_the_models_run_with_todays_detectors(tmp_path):
    lab = Lab(shutil.copytree(STORED, tmp_path / "lab"))
    lab.run("predict")
    expected = pd.read_csv(STORED / "expected.csv").set_index("dataset")
    table = lab.table("table/predictions.csv")
    assert table["predicted"].tolist() == expected.loc["table", "predicted"].tolist()
    assert table["confidence"].tolist() == pytest.approx(
        expected.loc["table", "confidence"].tolist(), abs=0.002
    )
    for name in ("sperm", "pollen"):
        now = lab.table(f"{name}/objects.csv").merge(lab.table(f"{name}/predictions.csv"))
        with np.load(STORED / f"{name}.outlines.npz") as then:
            distances, nearest = KDTree(now[["x", "y"]]).query(then["measures"][:, :2])
        same = (distances < 5) & (now["predicted"].to_numpy()[nearest] == expected.loc[name, "predicted"])
        assert same.mean() > 0.8


@pytest.mark.parametrize("name", ["sperm", "pollen", "table"])
def test_reading_a_model_loses_nothing(name, tmp_path):
    write_model(tmp_path / "again.npz", model := read_model(STORED / f"{name}.npz"))
    with np.load(STORED / f"{name}.npz") as stored, np.load(tmp_path / "again.npz") as again:
        rewritten = ("format_version", "origin")
        assert all(np.array_equal(stored[entry], again[entry]) for entry in stored if entry not in rewritten)
        origin = json.loads(stored["origin"].tobytes())
    survey = origin.pop("calibration") or {"preset": None}
    assert origin.items() <= vars(model.origin).items() and model.origin.preset == survey.pop("preset")
    assert all(getattr(model.detector, key, value) == value for key, value in survey.items())
    again = read_model(tmp_path / "again.npz")
    assert (again.origin, again.detector) == (model.origin, model.detector)


def test_the_pages_labels_open_whole(tmp_path):
    labels = read_labels(STORED / "sperm.page.csv", tmp_path)
    plain = pd.read_csv(STORED / "sperm.page.csv")
    assert labels[plain.columns].to_numpy().tolist() == plain.to_numpy().tolist()


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-100], lambda data: data[100:], lambda data: b"", flipped],
    ids=["end cut", "start cut", "empty", "one bit"],
)
def test_a_damaged_model_is_named(damage, tmp_path):
    (tmp_path / "mine.npz").write_bytes(damage((STORED / "sperm.npz").read_bytes()))
    with pytest.raises(InputError, match=r"mine\.npz is damaged"):
        read_model(tmp_path / "mine.npz")


def test_a_newer_model_asks_for_an_update(tmp_path):
    np.savez(tmp_path / "mine.npz", format_version=np.frombuffer(json.dumps(99).encode(), np.uint8))
    with pytest.raises(InputError, match=r"mine\.npz has model format 99.*Update"):
        read_model(tmp_path / "mine.npz")
