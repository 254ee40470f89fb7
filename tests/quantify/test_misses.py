import numpy as np
import pandas as pd
import pytest

from lvqscope.quantify.class_counts import ClassCounts
from lvqscope.quantify.fractions import fractions_of
from lvqscope.quantify.misses import Misses, in_marked_frames
from tests.quantify.lab import shares, slides, train

CLASSES = np.array(["ash", "elm"])


def test_marks_are_tallied_by_the_label_of_their_object():
    objects = pd.DataFrame(
        {
            "image": list("aaaabc"),
            "page": 1,
            "number": [0, 1, 2, 3, 0, 0],
            "label": ["ash", "elm", "elm", "", "ash", ""],
        }
    )
    outcomes = pd.DataFrame(
        [
            ("a", True, 0, 0, True),
            ("a", True, 1, 1, True),
            ("a", True, -1, 2, True),
            ("a", False, 3, -1, True),
            ("b", True, -1, 0, False),
        ],
        columns=["image", "is_mark", "detected", "carrier", "scored"],
    ).assign(page=1)
    misses = Misses.of(outcomes, objects)
    assert [values.tolist() for values in vars(misses).values()] == [["ash", "elm"], [1, 1], [0, 1]]
    assert in_marked_frames(objects, outcomes).tolist() == [True] * 5 + [False]
    assert Misses.of(outcomes.assign(scored=False), objects) is None


def test_a_class_that_is_often_missed_gets_its_share_back_within_a_valid_interval():
    rng, recall, truth, results = np.random.default_rng(0), np.array([0.95, 0.7]), np.array([200, 200]), []
    for _ in range(300):
        found = rng.binomial(100, recall)
        seen = rng.binomial(truth, recall).astype(float)
        counts = Misses(CLASSES, found, 100 - found).added_to(ClassCounts.exactly(seen), CLASSES, np.zeros(2))
        results.append([values[1] for values in fractions_of(counts, np.ones(2, bool))[:3]])
    fraction, low, high = np.transpose(results)
    assert fraction.mean() == pytest.approx(0.5, abs=0.02)  # 0.42 among the objects found
    assert 0.92 <= np.mean((low <= 0.5) & (high >= 0.5)) <= 0.99


def test_nothing_is_added_for_marked_frames_or_to_a_sample_labelled_in_full():
    model = train(*slides({day: {"ash": 30, "elm": 30} for day in "abc"}))
    misses = Misses(CLASSES, np.array([1000, 500]), np.array([0, 500]))
    objects, features = slides(
        {name: {"ash": 40, "elm": 20} for name in ("labelled", "marked", "plain")}, seed=1
    )
    objects = objects.assign(
        label=objects["label"].where(objects["sample"] == "labelled", ""),
        complete=objects["sample"] == "marked",
    )
    elm = shares(model, objects, features, misses=misses).xs("elm", level="class")
    assert elm["estimate"].tolist() == pytest.approx([20, 20, 40], abs=0.3)
    assert elm["fraction"].tolist() == pytest.approx([1 / 3, 1 / 3, 1 / 2], abs=0.005)
