"""A frame's objects as the next run will find them, by the code that the run uses."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np
import pandas as pd

from lvqscope.api.amending import Amendments, accepted_at, amendments_by_frame
from lvqscope.api.object_labels import without_outdated_removals, without_sole_class
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.frames import FrameRef
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.evaluation.detection import at_border, match_marks
from lvqscope.evaluation.matching import match_labels
from lvqscope.io.corrections import What
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import with_complete_frames
from lvqscope.ui.page.gallery import Frames
from lvqscope.ui.page.session import Session

_SAME_OBJECT = 0.5  # in pixels: an object that has moved further has been traced anew
_RECENT_SCENES = 16
_MEASURES = ["x", "y", "length", "width", "angle", "accepted", "reason"]
_SAID = ["x", "y", "label", "chosen"]

_Amended: TypeAlias = tuple[list[Detection], list[str], bool]
"""A scene's `objects`, `labels` and `in_full`."""


@dataclass(frozen=True)
class Scene:
    """Each list has an entry for each object."""

    frame: FrameRef
    objects: list[Detection]
    labels: list[str]
    rows: list[int]
    """In the gallery; −1 for an object that no run has measured."""
    detected: Sequence[Detection]
    """The first of the `objects`, as they were before any correction."""
    complete: bool
    in_full: bool
    """Whether it is complete, or the user's own files mark every object."""
    lines: pd.DataFrame
    corrections: pd.DataFrame
    """Both are this frame's part of the page's files."""

    def under(self, x: float, y: float) -> int | None:
        """The object whose outline holds the point: an accepted one if possible, and else the smallest."""
        inside = [
            (not one.accepted, one.length, number)
            for number, one in enumerate(self.objects)
            if abs(one.x - x) < one.length and cv2.pointPolygonTest(one.outline, (x, y), False) >= 0
        ]
        return min(inside)[2] if inside else None

    def holders(self, rows: pd.DataFrame) -> pd.Series:
        """For each of some `lines` or `corrections`, the accepted object that it lies on, or −1."""
        marks = [Mark(x, y) for x, y in zip(rows["x"].tolist(), rows["y"].tolist(), strict=True)]
        return pd.Series(accepted_at(self.objects, marks), rows.index, int)


class FrameObjects:
    def __init__(self, session: Session, frames: Frames) -> None:
        self._session, self._frames = session, frames
        self._rows = session.gallery.objects.groupby(["image", "page"]).indices
        own = frames.own_positions
        self._own = (
            None if own is None else own.assign(names_class=own.index.isin(without_sole_class(own).index))
        )
        self._pixels = lru_cache(maxsize=2)(FrameReader(session.gallery.folder, session.gallery.reading).kept)
        self._tracing = threading.Lock()
        self._recent = OrderedDict[str, _Amended]()

    def ref(self, number: int) -> FrameRef:
        return FrameRef(
            self._frames.images["image"].iat[number], int(self._frames.images["page"].iat[number])
        )

    def scene(self, number: int) -> Scene:
        frame, records = self.ref(number), self._session.records
        with records.lock:
            lines, corrections = (
                _of(frame, table.lines()) for table in (records.labels, records.corrections)
            )
        said = number, [lines[name].tolist() for name in _SAID], corrections.to_numpy().tolist()
        with self._tracing:
            if (key := repr(said)) not in self._recent:
                self._recent[key] = self._amended(number, lines, corrections)
            self._recent.move_to_end(key)
            objects, labels, in_full = self._recent[key]
            if len(self._recent) > _RECENT_SCENES:
                self._recent.popitem(last=False)
            rows = self._gallery_rows(frame, objects)
        complete = bool((corrections["what"] == What.COMPLETE).any())
        return Scene(
            frame, objects, labels, rows, self._frames.detected(frame), complete, in_full, lines, corrections
        )

    def _amended(self, number: int, lines: pd.DataFrame, corrections: pd.DataFrame) -> _Amended:
        frame, given = self.ref(number), lines.assign(source="", shape=None, in_full=False, names_class=True)
        if self._own is not None:
            given = pd.concat([_of(frame, self._own), given], ignore_index=True)
        detected, detector = self._frames.detected(frame), self._frames.detectors.for_image(frame.image)
        if given.empty and corrections.empty:
            return list(detected), [""] * len(detected), False
        positions = with_complete_frames(given, corrections)
        assert positions is not None
        amendments = amendments_by_frame(positions, corrections).get(frame, Amendments())
        objects = amendments.applied_to(detected, detector, self._pixels(frame))

        labels = self._labels(frame, objects, positions)
        if amendments.in_full is not None:
            shape = tuple(self._frames.images[side].iat[number] for side in ("rows", "columns"))
            for extra in _extras(objects, amendments.in_full, detector.object_length, shape):
                labels[extra] = labels[extra] or NOT_AN_OBJECT
        return objects, labels, amendments.in_full is not None

    def _labels(self, frame: FrameRef, objects: Sequence[Detection], positions: pd.DataFrame) -> list[str]:
        if not (objects and len(positions)):
            return [""] * len(objects)
        measures = {name: np.array([getattr(one, name) for one in objects]) for name in _MEASURES}
        table = pd.DataFrame({"image": frame.image, "page": frame.page, **measures})
        positions = without_outdated_removals(table, positions)
        return match_labels(table, positions[positions["names_class"].isin([True])])[0]["label"].tolist()

    def _gallery_rows(self, frame: FrameRef, objects: Sequence[Detection]) -> list[int]:
        known = self._rows.get((frame.image, frame.page), np.empty(0, int)).tolist()
        table = self._session.gallery.objects
        places = (np.round(table[axis].to_numpy()[known] / _SAME_OBJECT).tolist() for axis in "xy")
        by_place = dict(zip(zip(*places, strict=True), known, strict=True))
        rows = [
            by_place.get((round(one.x / _SAME_OBJECT), round(one.y / _SAME_OBJECT)), -1)
            if one.accepted
            else -1
            for one in objects
        ]
        self._session.replaced = self._session.replaced.difference(known) | set(known).difference(rows)
        return rows


def _of(frame: FrameRef, rows: pd.DataFrame) -> pd.DataFrame:
    return rows[(np.asarray(rows["image"]) == frame.image) & (rows["page"].to_numpy() == frame.page)]


def _extras(
    objects: Sequence[Detection], marks: Sequence[Mark], length: float, shape: tuple[int, ...]
) -> list[int]:
    """The accepted objects that have no mark, away from the border."""
    numbers = [number for number, one in enumerate(objects) if one.accepted]
    accepted = [objects[number] for number in numbers]
    marked = {*match_marks(marks, accepted, length).tolist(), *accepted_at(accepted, marks)}
    cut = at_border(centres(accepted), length, shape)
    return [number for place, number in enumerate(numbers) if place not in marked and not cut[place]]
