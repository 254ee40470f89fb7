"""Labels overrule detection, and marked frames score it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import pandas as pd
import pytest

from lvqscope.api.amending import amend, amendments_by_frame
from lvqscope.api.detecting import Detectors
from lvqscope.api.object_labels import object_labels
from lvqscope.api.object_tables import object_tables
from lvqscope.api.segmenting import columns_of, segment_frame
from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import SPLIT_BY_MARKS, TOO_FAINT
from lvqscope.evaluation.end_to_end import detection_scores
from lvqscope.io.corrections import no_corrections
from lvqscope.io.images import FrameReader, read_image
from lvqscope.io.marks import read_positions

SIZE = (200, 400)
FOUND, FAINT, MISSED, LEFT, RIGHT, DEBRIS, CUT, BLANK = [
    *((x, 60) for x in (50, 120, 190, 280, 310)),
    *((x, 140) for x in (50, 4, 200)),
]


@dataclass(frozen=True)
class Flawed(Detector):
    """It rejects one object, misses one, merges two, and accepts debris."""

    @classmethod
    def fit(cls, examples):
        return cls(30, "dark")

    def detect(self, frame):
        shapes = [Mark(*FOUND), Mark(*FAINT, (26, 26)), Mark(295, 60, (60, 30)), Mark(*DEBRIS), Mark(*CUT)]
        found = self.outline_at(frame.pixels, shapes)
        return [found[0], replace(found[1], reason=TOO_FAINT), *found[2:]]


@pytest.fixture
def run(tmp_path):
    picture = np.random.default_rng(0).normal(200, 2, SIZE).astype(np.uint8)
    for centre in (FOUND, FAINT, MISSED, LEFT, RIGHT, DEBRIS, CUT):
        cv2.circle(picture, centre, 15, 170 if centre in (FAINT, MISSED) else 60, -1)
    cv2.imwrite(str(tmp_path / "a.png"), picture)
    ref, pixels = FrameRef("a.png"), read_image(tmp_path / "a.png")
    frame = segment_frame(ref, Frame(pixels), Flawed.fit(None), "frames")

    def written(name, labels, chosen):
        rows = [("a.png", *place, label, chosen) for place, label in labels]
        pd.DataFrame(rows, columns=["image", "x", "y", "label", "chosen"]).to_csv(
            tmp_path / name, index=False
        )
        return tmp_path / name

    def run(own, marked, page=(), seen=False):
        """All objects, the accepted ones with their labels, the marks' outcomes, and the label problems."""
        files = written("own.csv", own, ""), written("page.csv", page, "random") if page else None
        positions = read_positions(FrameReader(tmp_path), *files, (), marked)
        detectors = Detectors(Flawed.fit(None), "rules", taught_with=[frame.content] * seen)
        amended, outcomes = amend(
            [frame], amendments_by_frame(positions, no_corrections()), detectors, FrameReader(tmp_path)
        )
        found, _ = object_tables([columns_of([frame]), columns_of(amended)], "frames", "s")
        labels, problems = object_labels(found, positions, outcomes)
        return found, found[found["accepted"]].reset_index(drop=True).assign(**labels), outcomes, problems

    return run


def by_place(objects, column="label"):
    return {(round(x), round(y)): value for x, y, value in objects[["x", "y", column]].to_numpy()}


MARKS = [(FOUND, "a"), (FAINT, "b"), (MISSED, "b"), (LEFT, "a"), (RIGHT, "b")]


def test_a_label_brings_in_a_rejected_or_missed_object_and_no_other_identifier_changes(run):
    _, objects, outcomes, problems = run([((FAINT[0] + 4, FAINT[1]), "b"), (MISSED, "a")], "some")
    assert by_place(objects) == {FOUND: "", FAINT: "b", MISSED: "a", (295, 60): "", DEBRIS: "", CUT: ""}
    assert by_place(objects, "length")[FAINT] == pytest.approx(26, abs=0.5)  # its own outline
    numbers = by_place(objects, "object_id")
    assert [numbers[place] for place in (FAINT, DEBRIS, MISSED)] == ["a.png#2", "a.png#4", "a.png#6"]
    assert outcomes.empty and problems.empty


def test_a_stray_click_or_a_denial_brings_in_nothing_and_a_double_click_one_object(run):
    labels = [
        (BLANK, "a"),
        ((900, 60), "a"),
        (FAINT, NOT_AN_OBJECT),
        (MISSED, "a"),
        ((MISSED[0] + 2, 60), "a"),
    ]
    _, objects, _, problems = run(labels, "some")
    assert by_place(objects[objects["amended"]]) == {MISSED: "a"}
    assert by_place(problems, "problem") == dict.fromkeys([BLANK, (900, 60)], "no object at this position")


def test_an_object_that_was_skipped_is_not_brought_in(run):
    assert not run([(FOUND, "a")], "some", page=[(FAINT, "")])[1]["amended"].any()


def test_in_a_marked_frame_a_clump_is_split_and_what_has_no_mark_is_no_object(run):
    found, objects, _, problems = run(MARKS, "all")
    assert by_place(objects) == dict(MARKS) | {DEBRIS: NOT_AN_OBJECT, CUT: ""}
    assert by_place(found, "reason")[295, 60] == SPLIT_BY_MARKS
    assert problems.empty


def test_a_marked_object_that_the_border_cuts_counts_but_does_not_train(run):
    objects = run([*MARKS, ((396, 140), "a")], "all")[1]
    assert by_place(objects[objects["chosen"] != ""]) == {(396, 140): "a"}


def test_the_page_corrects_a_forgotten_mark(run):
    assert by_place(run(MARKS, "all", page=[(DEBRIS, "a")])[1])[DEBRIS] == "a"


def test_marks_of_one_name_give_way_to_the_pages_classes(run):
    marks = [(place, "sperm") for place, _ in MARKS]
    labels = by_place(run(marks, "all", page=[(FOUND, "intact"), (MISSED, "damaged")])[1])
    assert [labels[place] for place in (FOUND, MISSED, LEFT, DEBRIS)] == [
        "intact",
        "damaged",
        "",
        NOT_AN_OBJECT,
    ]
    assert by_place(run(marks, "all", page=[(FOUND, "round cell")])[1])[LEFT] == "sperm"


def test_the_end_to_end_figure_credits_nothing_that_a_label_brought_in(run):
    _, objects, outcomes, _ = run([*MARKS[:3], ((284, 60), "a"), ((314, 60), "b")], "all")
    objects["predicted"] = objects["label"].replace({NOT_AN_OBJECT: "b"})  # right, but for the debris
    scores = detection_scores(outcomes, objects, "rules", {"learned": (4, 1, 0)}).set_index(
        ["detector", "class"]
    )
    columns = ["n", "precision", "recall", "end_to_end", "extras"]
    assert scores.loc[("rules", "all"), columns].tolist() == pytest.approx([5, 2 / 3, 2 / 5, 1 / 5, 1])
    assert scores.loc[("rules", "a"), columns].tolist() == pytest.approx([2, 1, 1, 1 / 2, 0])
    assert scores.loc[("rules", "b"), columns].tolist() == pytest.approx([3, 0, 0, 0, 1])
    assert scores.loc[("learned", "all"), "f1"] == pytest.approx(8 / 9)


def test_a_frame_that_taught_the_detector_does_not_score_it(run):
    _, objects, outcomes, _ = run(MARKS, "all", seen=True)
    assert detection_scores(outcomes, objects.assign(predicted="a"), "learned", {}).empty
