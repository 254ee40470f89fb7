"""Files as users have stored them. They must keep opening and keep their meaning, so never make them anew."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from lvqscope.errors import InputError
from lvqscope.formats.labels import read_labels
from lvqscope.formats.model import read_model, write_model
from tests.workflow.lab import Lab

STORED = Path(__file__).parent / "format1"


def test_the_models_answer_as_they_did(tmp_path):
    lab = Lab(shutil.copytree(STORED, tmp_path / "lab"))
    lab.run("predict")
    for name, expected in pd.read_csv(STORED / "expected.csv").groupby("dataset"):
        found = lab.table(f"{name}/predictions.csv")
        assert found["object_id"].astype(str).tolist() == expected["object_id"].tolist()
        assert found["confidence"].tolist() == pytest.approx(expected["confidence"].tolist(), abs=0.02)
        clear = expected["confidence"].to_numpy() > 0.52
        assert found["predicted"][clear].tolist() == expected["predicted"][clear].tolist()


@pytest.mark.parametrize("name", ["sperm", "pollen", "table"])
def test_reading_a_model_loses_nothing(name, tmp_path):
    write_model(tmp_path / "again.npz", read_model(STORED / f"{name}.npz"))
    with np.load(STORED / f"{name}.npz") as stored, np.load(tmp_path / "again.npz") as again:
        assert all(np.array_equal(stored[entry], again[entry]) for entry in stored)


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
    np.savez(tmp_path / "mine.npz", format_version=np.frombuffer(json.dumps(2).encode(), np.uint8))
    with pytest.raises(InputError, match=r"mine\.npz has model format 2.*Update"):
        read_model(tmp_path / "mine.npz")
