from dataclasses import dataclass

import numpy as np
import pytest
import tifffile

from lvqscope.api import learning
from lvqscope.api.detecting import examples_for
from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef


@dataclass(frozen=True)
class Pupil:
    seen: set

    @classmethod
    def fit(cls, examples):
        return cls({mark.x for frame in examples.marked for mark in frame.marks})


@pytest.fixture(autouse=True)
def taught(monkeypatch):
    monkeypatch.setattr(learning, "detector_type", lambda name: Pupil)


def lessons_in(folder, marks):
    for image in {ref.image for ref in marks}:
        (folder / image).parent.mkdir(exist_ok=True)
        tifffile.imwrite(folder / image, np.zeros((2, 8, 8), np.uint8), metadata={"axes": "TYX"})
    return learning.Lessons.of(folder, marks, seed=0)


def learn(lessons, without):
    return learning.learn("learned", examples_for(lessons.surveyed(without), "sperm"), lessons, without)


def test_a_stand_in_has_seen_nothing_of_the_samples_that_it_reads(tmp_path):
    marks = {
        FrameRef(f"s{sample}/{frame}.tif"): [Mark(sample, 0)] for sample in range(4) for frame in range(3)
    }
    lessons = lessons_in(tmp_path, marks)
    assert learn(lessons, None).seen == {0, 1, 2, 3}
    for ref, (mark,) in marks.items():
        seen = learn(lessons, lessons.parts[ref.image]).seen
        assert len(seen) == 2 and mark.x not in seen


def test_a_single_marked_image_cannot_be_held_out(tmp_path):
    lessons = lessons_in(tmp_path, {FrameRef("a.tif", page): [Mark(page, 0)] for page in (1, 2)})
    assert [learn(lessons, part) for part in (0, 1, None)] == [None, None, Pupil({1, 2})]
