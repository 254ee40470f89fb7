import numpy as np
import pandas as pd
import pytest

from lvqscope.api.learning import Lessons
from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef
from lvqscope.evaluation.splitting import split_objects


def exported(fields):
    """Three copies of each field but the last, as Roboflow names them."""
    names = [f"train/images/f{field}_png.rf.{field}a{copy}.jpg" for field in range(fields) for copy in "012"]
    return names[:-2]


@pytest.mark.parametrize(("fields", "unit"), [(8, "frame"), (2, "object")])
def test_the_copies_of_a_field_share_a_fold(fields, unit):
    images = np.repeat(exported(fields), 6)
    frames, rows = pd.factorize(images)[0], np.arange(len(images))
    objects = pd.DataFrame(
        {"image": images, "frame": frames, "content": frames, "x": rows, "y": 0, "page": 1, "sample": "s"}
    ).assign(cell=rows)
    labels = pd.DataFrame({"label": np.where(rows % 2, "a", "b"), "chosen": ""})
    folds, data = split_objects(objects, labels, lambda rows: {"table": rows[:, None]}, 4, 0)
    assert (data.unit, len(set(folds))) == (unit, 4)
    assert [len(set(folds[frames // 3 == field])) for field in range(fields - 1)] == [1] * (fields - 1)


def test_the_copies_of_a_field_teach_the_same_detectors(tmp_path):
    images = exported(8)
    parts = Lessons.of(tmp_path, {FrameRef(image): [Mark(1, 1)] for image in images}, 0).parts
    assert len(set(parts.values())) > 1
    assert all(parts[image] == parts[images[index // 3 * 3]] for index, image in enumerate(images))
