"""Models of format 2, trained on simulated data. They must keep their meaning, so never make them anew."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.spatial import KDTree

import lvqscope
from lvqscope.api.model_file import write_model

STORED = Path(__file__).parent / "format2"
EXPECTED = pd.read_csv(STORED / "expected.csv")
"""Each method's probability of the first class, for each row of simulated.csv."""


@pytest.mark.parametrize("method", EXPECTED)
def test_each_classifier_answers_as_it_did(method):
    values = pd.read_csv(STORED / "simulated.csv").drop(columns="label").to_numpy(np.float32)
    evidence = lvqscope.load_model(STORED / f"{method}.npz").classifier.classify({"table": values})
    assert evidence.probabilities[:, 0] == pytest.approx(EXPECTED[method].to_numpy(), abs=1e-3)


def test_the_learned_detector_finds_the_grains_that_it_did():
    found = lvqscope.load_model(STORED / "learned.npz").analyse(
        STORED.parent / "format1/pollen/simulated.jpg"
    )
    then = pd.read_csv(STORED / "learned.csv")
    assert found["accepted"].sum() == pytest.approx(len(then), abs=2)
    assert KDTree(found[["x", "y"]]).query(then[["x", "y"]])[0].max() < 8


@pytest.mark.parametrize("name", [*EXPECTED, "learned"])
def test_reading_a_model_loses_no_array(name, tmp_path):
    write_model(tmp_path / "again.npz", lvqscope.load_model(STORED / f"{name}.npz"))
    with np.load(STORED / f"{name}.npz") as stored, np.load(tmp_path / "again.npz") as again:
        numbers = [entry for entry in stored if stored[entry].dtype.kind in "fi"]
        assert numbers and all(np.array_equal(stored[entry], again[entry]) for entry in numbers)
