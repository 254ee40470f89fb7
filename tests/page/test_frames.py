"""Clicks in a frame, and what the pipeline makes of them."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
import pandas as pd
import pytest

from lvqscope.api.amending import REMOVED, amend, amendments_by_frame
from lvqscope.api.detecting import Detectors
from lvqscope.api.object_labels import object_labels
from lvqscope.api.object_tables import object_tables
from lvqscope.api.segmenting import columns_of, segment_frame
from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import TOO_FAINT
from lvqscope.io.corrections import read_corrections
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import marks_by_frame, read_positions
from lvqscope.planning.config import parse_config
from lvqscope.planning.digests import Digests
from lvqscope.planning.plan import plan_dataset
from lvqscope.ui.page.frame_editor import version_of
from lvqscope.ui.page.gallery import Frames
from lvqscope.ui.page.shared_table import ConflictError

FOUND, BESIDE, FAINT, MISSED, LEFT, RIGHT = ((x, 60) for x in (50, 70, 130, 190, 280, 310))
DEBRIS, AT_THE_EDGE = (50, 140), (200, 188)
REAL = {FOUND: "a", BESIDE: "b", FAINT: "b", MISSED: "b", LEFT: "a", RIGHT: "b"}


@dataclass(frozen=True)
class Listed(Detector):
    marks: tuple = ()

    @classmethod
    def fit(cls, examples):
        raise NotImplementedError

    def detect(self, frame):
        found = self.outline_at(frame.pixels, self.marks)
        return [replace(one, reason=TOO_FAINT) if one.length < 27 else one for one in found]


FLAWED = Listed(
    30,
    "dark",
    marks=(Mark(*FOUND), Mark(*FAINT, (26, 26)), Mark(295, 60, (60, 30)), Mark(*DEBRIS), Mark(*AT_THE_EDGE)),
)


@pytest.fixture
def folder(tmp_path):
    picture = np.random.default_rng(0).normal(200, 2, (200, 400)).astype(np.uint8)
    for centre in (*REAL, DEBRIS):
        cv2.circle(picture, centre, 15, 60, -1)
    (tmp_path / "frames").mkdir()
    for name in ("a.png", "b.png"):
        cv2.imwrite(str(tmp_path / "frames" / name), picture)
    return tmp_path / "frames"


def segmented(folder, detector):
    refs = map(FrameRef, ["a.png", "b.png"])
    return [segment_frame(ref, Frame(FrameReader(folder).read(ref)), detector, "frames") for ref in refs]


@pytest.fixture
def tools(folder, start_tools):
    frames = segmented(folder, FLAWED)
    found, images = object_tables([columns_of(frames)], "frames", "s")
    shown = Frames(images, lambda _: list(frames[0].detections.values()), Detectors(FLAWED, "rules"), None)
    objects = found[found["accepted"]].reset_index(drop=True)
    return start_tools(objects=objects, rejected=found[~found["accepted"]], folder=folder, frames=shown)


@pytest.fixture
def run(folder, files):
    """The accepted objects of a.png with their labels, as the pipeline's stages make them."""

    def run(detector=FLAWED, classified=True, marked=False):
        labels, corrections = (file if file.exists() else None for file in (files.labels, files.corrections))
        frames, positions = (
            segmented(folder, detector),
            read_positions(FrameReader(folder), None, labels, (), None, corrections),
        )
        amendments = amendments_by_frame(
            positions, read_corrections(corrections, FrameReader(folder)), classified
        )
        amended, outcomes = amend(frames, amendments, Detectors(detector, "rules"), FrameReader(folder))
        found, _ = object_tables([columns_of(frames), columns_of(amended)], "frames", "s")
        given, problems = object_labels(found, positions, outcomes if marked else None)
        assert problems.empty
        objects = found[found["accepted"]].reset_index(drop=True).assign(**given)
        return objects[objects["image"] == "a.png"], found

    return run


def by_place(objects, column="label"):
    return {(round(x), round(y)): value for x, y, value in objects[["x", "y", column]].to_numpy()}


def on_the_page(tools):
    scene = tools.frames.objects.scene(0)
    pairs = zip(scene.objects, scene.labels, strict=True)
    return {(round(one.x), round(one.y)): label for one, label in pairs if one.accepted}


def correct(tools, number=0, labels=REAL):
    editor = tools.frames.editor
    tokens = [
        editor.put(number, *place, label, split=place in (LEFT, RIGHT)) for place, label in labels.items()
    ]
    return tokens + [editor.remove(number, *place) for place in (DEBRIS, AT_THE_EDGE)]


def complete(tools, number=0, unlabelled=""):
    scene = tools.frames.objects.scene(number)
    return tools.frames.editor.complete(number, version_of(scene), [unlabelled] * len(scene.objects))


CORRECTED = REAL | dict.fromkeys([DEBRIS, AT_THE_EDGE], NOT_AN_OBJECT)


def test_the_run_finds_what_was_added_restored_split_and_removed_just_as_the_page_shows_it(tools, run):
    correct(tools)
    objects, _ = run()
    assert by_place(objects) == on_the_page(tools) == CORRECTED
    assert by_place(objects, "length")[FAINT] == pytest.approx(26, abs=0.5)  # its own outline
    assert set(objects["chosen"]) == {"frame"}
    assert len(tools.session.replaced) == 1  # the clump is no longer asked about


def test_undo_takes_back_every_click(tools, files):
    before = on_the_page(tools)
    for token in reversed([*correct(tools), tools.frames.editor.flip(0, *FOUND), complete(tools)]):
        tools.records.undo(token)
    assert on_the_page(tools) == before
    assert pd.read_csv(files.labels).empty and pd.read_csv(files.corrections).empty


def test_without_classes_the_corrections_still_change_the_count(tools, run):
    correct(tools, labels=dict.fromkeys(REAL, ""))
    objects, found = run(classified=False)
    assert by_place(objects) == dict.fromkeys(REAL, "")
    assert by_place(found[found["image"] == "a.png"], "reason")[DEBRIS] == REMOVED


def test_removing_an_added_object_leaves_nothing_behind(tools, files):
    tools.frames.editor.put(0, *MISSED, "a")
    tools.frames.editor.remove(0, *MISSED)
    assert pd.read_csv(files.labels).empty and pd.read_csv(files.corrections).empty


def test_an_object_added_beside_removed_debris_is_not_taken_for_it(tools, run):
    tools.frames.editor.remove(0, *FOUND)
    tools.frames.editor.put(0, *BESIDE, "b")
    labels = by_place(run()[0])
    assert labels[BESIDE] == "b" and FOUND not in labels


@pytest.mark.parametrize("place", [FOUND, MISSED])
def test_a_box_gives_an_object_its_size(tools, run, place):
    tools.frames.editor.put(0, *place, "a")
    tools.frames.editor.put(0, *place, "b", split=True, box=(50, 44))
    objects = run()[0]
    assert by_place(objects, "length")[place] == pytest.approx(50, abs=0.5)
    assert objects["label"].tolist().count("") == len(objects) - 1


def test_a_flip_says_where_the_front_is(tools, run):
    before = by_place(run()[0], "angle")[295, 60]
    tools.frames.editor.flip(0, 290, 62)
    assert by_place(run()[0], "angle")[295, 60] == pytest.approx((before + 180) % 360)
    tools.frames.editor.flip(0, 290, 62)
    assert by_place(run()[0], "angle")[295, 60] == pytest.approx(before)


@pytest.mark.parametrize("marked", [False, True])
def test_a_complete_frame_keeps_its_objects_and_none_of_its_labels_counts_as_random(tools, run, marked):
    correct(tools)
    complete(tools)
    objects, _ = run(marked=marked)
    assert by_place(objects) == on_the_page(tools) == CORRECTED
    assert not objects["chosen"].isin(["", "random"]).any()


def test_under_another_detector_a_complete_frame_holds_the_same_objects(tools, run):
    correct(tools)
    tools.frames.editor.put(0, 215, 75, "a")
    complete(tools)
    other = Listed(30, "dark", marks=(Mark(*LEFT), Mark(*MISSED), Mark(320, 150)))
    objects, _ = run(other, marked=True)
    assert by_place(objects) == REAL | {(215, 75): "a", (320, 150): NOT_AN_OBJECT}
    assert by_place(objects, "chosen")[320, 150] == "frame"


def test_a_complete_frame_can_still_be_corrected(tools, folder, files):
    complete(tools, unlabelled=NOT_AN_OBJECT)
    tools.frames.editor.put(0, *FOUND, "a")
    tools.frames.editor.put(0, *MISSED, "b")
    tools.frames.editor.put(0, *DEBRIS, "b")
    tools.frames.editor.remove(0, *DEBRIS)
    positions = read_positions(FrameReader(folder), None, files.labels, (), None, files.corrections)
    (marks,) = marks_by_frame(positions[positions["in_full"]]).values()
    assert [(mark.x, mark.y) for mark in marks] == [FOUND, MISSED]


def test_a_frame_that_has_changed_in_another_tab_is_not_completed(tools):
    scene = tools.frames.objects.scene(0)
    tools.frames.editor.put(0, *FOUND, "a")
    with pytest.raises(ConflictError):
        tools.frames.editor.complete(0, version_of(scene), ["b"] * len(scene.objects))


def test_two_corrected_frames_teach_the_detector_and_a_class_does_not_teach_it_again(tools, folder, files):
    entry = {"preset": "pollen", "frames": str(folder), "page_labels": str(files.labels)}
    dataset = parse_config({"datasets": {"d": entry}}).datasets["d"]

    def plan():
        dataset.corrections.write_bytes(files.corrections.read_bytes())
        return plan_dataset(dataset, Digests())

    for number in (0, 1):
        assert tools.frames.views.suggested([]) == number
        correct(tools, number, dict.fromkeys(REAL, ""))
        assert not plan().marks["images"] and not plan().trains
        complete(tools, number)
    first = plan()
    assert first.marks["images"] == ["a.png", "b.png"] and first.trains
    assert tools.frames.views.teaching().worthwhile and tools.frames.views.suggested([]) is None
    tools.frames.editor.put(0, *FOUND, "a")
    assert plan().marks["geometry"] == first.marks["geometry"]
