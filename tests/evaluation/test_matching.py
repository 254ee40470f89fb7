import numpy as np
import pandas as pd
import pytest

from lvqscope.evaluation.matching import locate_labels, match_labels


def objects_at(*positions, **columns):
    defaults = {"image": "a.png", "page": 1, "length": 40.0, "width": 16.0, "angle": 0.0}
    table = pd.DataFrame(positions, columns=["x", "y"])
    return table.assign(**defaults | {"accepted": True, "reason": ""} | columns)


def labels_at(*marks, **columns):
    table = pd.DataFrame(marks, columns=["x", "y", "label"])
    return table.assign(**{"image": "a.png", "page": 1, "chosen": "", "source": "l.csv"} | columns)


def test_labels_reach_their_objects_under_the_objects_own_index():
    objects = objects_at((50, 50), (150, 50), (250, 50)).set_axis([7, 3, 5])
    matched, problems = match_labels(objects, labels_at((268, 52, "b"), (50, 50, "a"), chosen=["random", ""]))
    assert matched.to_dict("index") == {
        7: {"label": "a", "chosen": ""},
        3: {"label": "", "chosen": ""},
        5: {"label": "b", "chosen": "random"},
    }
    assert problems.empty


def test_the_angle_turns_counter_clockwise_as_displayed():
    labels = labels_at((63, 37, "up and right"), (63, 63, "down and right"))
    assert locate_labels(objects_at((50, 50), angle=45), labels).tolist() == [0, -1]


def test_a_large_object_wins_over_a_nearer_speck_that_the_label_misses():
    objects = objects_at((50, 50), (72, 50), length=[40, 4], width=[16, 4])
    assert locate_labels(objects, labels_at((66, 50, "a"))).tolist() == [0]


def test_locating_agrees_with_a_search_of_all_pairs():
    rng = np.random.default_rng(0)

    def frames(count):
        return {"image": rng.choice(["a", "b"], count), "page": rng.integers(1, 3, count)}

    objects = objects_at(*rng.uniform(0, 300, (200, 2)), angle=rng.uniform(0, 360, 200), **frames(200))
    labels = labels_at(*((x, y, "a") for x, y in rng.uniform(0, 300, (300, 2))), **frames(300))
    expected = []
    for label in labels.itertuples():
        offsets = (label.x - objects["x"] - 1j * (label.y - objects["y"])) * np.exp(
            -1j * np.radians(objects["angle"])
        )
        depths = np.hypot(np.real(offsets) / 24, np.imag(offsets) / 12)
        depths[(objects["image"] != label.image) | (objects["page"] != label.page)] = np.inf
        expected.append(depths.argmin() if depths.min() < 1 else -1)
    assert 50 < expected.count(-1) < 250
    assert locate_labels(objects, labels).tolist() == expected


def test_each_unusable_label_is_listed_with_its_problem():
    objects = objects_at((50, 50), (150, 50), accepted=[True, False], reason=["", "too small"])
    labels = labels_at(
        (50, 50, "b"),
        (51, 50, "a"),
        (150, 50, "a"),
        (300, 300, "a"),
        (np.nan, np.nan, "a"),
        image=["a.png"] * 4 + ["gone.png"],
    )
    matched, problems = match_labels(objects, labels)
    assert matched["label"].tolist() == ["", ""]
    assert problems.columns.tolist() == ["source", "image", "x", "y", "label", "problem"]
    assert problems["problem"].tolist() == [
        "labels on this object disagree: a, b",
        "labels on this object disagree: a, b",
        "on a rejected object: too small",
        "no object at this position",
        "no such image, or no objects in it",
    ]


def test_the_page_overrides_the_users_file_but_a_skip_does_not():
    labels = labels_at(
        (50, 50, "a"), (50, 50, "b"), (150, 50, "a"), (150, 50, ""), chosen=["", "review", "", "random"]
    )
    matched, problems = match_labels(objects_at((50, 50), (150, 50)), labels)
    assert matched.to_numpy().tolist() == [["b", "review"], ["a", ""]]
    assert problems.empty


def test_spellings_from_several_files_are_one_class():
    first, second = labels_at((50, 50, "Intact")), labels_at((50, 50, "intact "), (150, 50, "Intact"))
    matched, problems = match_labels(objects_at((50, 50), (150, 50)), pd.concat([first, second]))
    assert matched["label"].tolist() == ["Intact", "Intact"]
    assert problems.empty


@pytest.mark.parametrize(("objects", "labels"), [(0, 0), (0, 1), (1, 0)])
def test_nothing_to_match_is_fine(objects, labels):
    matched, problems = match_labels(objects_at((50, 50))[:objects], labels_at((50, 50, "a"))[:labels])
    assert matched["label"].tolist() == [""] * objects
    assert len(problems) == labels
