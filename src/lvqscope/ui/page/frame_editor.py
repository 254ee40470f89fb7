"""What a click in a frame does to the labels and the corrections."""

import hashlib
import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lvqscope.api.amending import accepted_at
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.names import IN_FRAME, NOT_AN_OBJECT
from lvqscope.detectors.rejection import SPLIT_BY_MARKS
from lvqscope.evaluation.matching import locate_marks
from lvqscope.io.corrections import CORRECTION_COLUMNS, MARKS, What
from lvqscope.ui.page.frame_objects import FrameObjects, Scene
from lvqscope.ui.page.label_file import with_users_cells
from lvqscope.ui.page.records import Change
from lvqscope.ui.page.session import Session
from lvqscope.ui.page.shared_table import ConflictError

_NEAR_THE_CENTRE = 0.3
"""In its length. A click further out on a rejected object means something else that lies there."""


class FrameEditor:
    """Each method takes the frame's number, and returns a token for `Records.undo` once all is on disk."""

    def __init__(self, session: Session, objects: FrameObjects) -> None:
        self._records, self._scene = session.records, objects.scene

    def put(
        self,
        number: int,
        x: float,
        y: float,
        label: str,
        split: bool = False,
        box: tuple[float, float] | None = None,
    ) -> str:
        """There is an object here, of this class if any: label, restore or add it.

        With `split`, it is centred here, whatever was found around it, and may have a `box`.
        """
        with self._records.changing() as change:
            scene = self._scene(number)
            target = scene.under(x, y)
            if split or target is None or not scene.objects[target].accepted:
                self._add(change, scene, Mark(x, y, box), split)
                scene = self._scene(number)
                target = accepted_at(scene.objects, [Mark(x, y)])[0]
                if target < 0:
                    raise ConflictError("No outline could be traced there. Click nearer the object's centre.")
            elif scene.complete and self._marks_on(scene, target).empty:
                self._note(change, scene, [_marked(What.ADDED, scene.objects[target])])
            if label != scene.labels[target] and (label or scene.labels[target] == NOT_AN_OBJECT):
                self._label(change, scene, {target: label})
        return change.token

    def remove(self, number: int, x: float, y: float) -> str:
        with self._records.changing() as change:
            scene = self._scene(number)
            target = self._accepted_under(scene, x, y)
            change.replace(self._records.corrections, self._marks_on(scene, target))
            if target < len(scene.detected) and scene.detected[target].accepted:
                self._label(change, scene, {target: NOT_AN_OBJECT})
            else:  # without what brought it in, it may be gone
                self._label(change, scene, {target: ""})
                removed, scene = scene.objects[target], self._scene(number)
                left = scene.under(removed.x, removed.y)
                if (
                    left is not None
                    and scene.objects[left].accepted
                    and _is_centred(scene.objects[left], removed)
                ):
                    self._label(change, scene, {left: NOT_AN_OBJECT})
        return change.token

    def flip(self, number: int, x: float, y: float) -> str:
        with self._records.changing() as change:
            scene = self._scene(number)
            target = self._accepted_under(scene, x, y)
            fronts, one = scene.corrections[scene.corrections["what"] == What.FRONT], scene.objects[target]
            change.replace(self._records.corrections, fronts[scene.holders(fronts) == target])
            front = {"what": What.FRONT, "x": one.x, "y": one.y, "angle": (one.angle + 180) % 360}
            self._note(change, scene, [front])
        return change.token

    def complete(self, number: int, version: str, shown: Sequence[str]) -> str:
        """The frame holds just these objects. `shown` has a class for each, as of that `version`."""
        with self._records.changing() as change:
            scene = self._scene(number)
            if version != version_of(scene) or len(shown) != len(scene.objects):
                raise ConflictError("This frame has been changed elsewhere. Have another look.")
            classes = {n: scene.labels[n] or shown[n] for n, one in enumerate(scene.objects) if one.accepted}
            self._label(change, scene, {n: name for n, name in classes.items() if name != scene.labels[n]})
            if not scene.complete:
                self._mark_all(change, scene, [n for n, name in classes.items() if name != NOT_AN_OBJECT])
            else:
                removed = [n for n, name in classes.items() if name == NOT_AN_OBJECT != scene.labels[n]]
                marks = scene.corrections[scene.corrections["what"].isin(MARKS)]
                change.replace(self._records.corrections, marks[scene.holders(marks).isin(removed)])
        return change.token

    def reopen(self, number: int) -> str:
        with self._records.changing() as change:
            rows = self._scene(number).corrections
            change.replace(self._records.corrections, rows[rows["what"] == What.COMPLETE])
        return change.token

    def _add(self, change: Change, scene: Scene, mark: Mark, split: bool) -> None:
        notes, holder = [_note_of(What.ADDED, mark)], accepted_at(scene.objects, [mark])[0]
        # What was added before is a neighbour, unless it is being placed again.
        gives_way = (
            split
            and holder == scene.under(mark.x, mark.y)
            and (holder < len(scene.detected) or _is_centred(scene.objects[holder], mark))
        )
        if gives_way or (holder >= 0 and scene.labels[holder] == NOT_AN_OBJECT):
            change.replace(self._records.corrections, self._marks_on(scene, holder))
            self._label(change, scene, {holder: ""})
            notes += [_replaced(one) for one in scene.detected[holder : holder + 1]]
        elif holder >= 0 and self._marks_on(scene, holder).empty:
            # Or the neighbour would be taken for the new object.
            notes.append(_marked(What.FOUND, scene.objects[holder]))
        rejected = [one for one in scene.objects if one.reason not in ("", SPLIT_BY_MARKS)]
        if (place := locate_marks(rejected, [mark])[0]) >= 0 and (
            split or not _is_centred(rejected[place], mark)
        ):
            notes.append(_replaced(rejected[place]))
        self._note(change, scene, notes)

    def _mark_all(self, change: Change, scene: Scene, kept: Sequence[int]) -> None:
        notes = [
            _marked(
                What.FOUND if n < len(scene.detected) and scene.detected[n].accepted else What.ADDED,
                scene.objects[n],
            )
            for n in kept
        ]
        # Debris that lies under a mark would be taken for the marked object.
        holders = accepted_at(scene.detected, [Mark(scene.objects[n].x, scene.objects[n].y) for n in kept])
        notes += [
            _replaced(scene.detected[n])
            for n in sorted({*holders} - {*kept, -1})
            if scene.objects[n].accepted
        ]
        change.replace(self._records.corrections, scene.corrections[scene.corrections["what"].isin(MARKS)])
        self._note(change, scene, [*notes, {"what": What.COMPLETE}])

    def _label(self, change: Change, scene: Scene, labels: Mapping[int, str]) -> None:
        """By the object's number. An empty label takes the present one away."""
        lines = scene.lines.assign(row=scene.holders(scene.lines))
        old = lines[lines["row"].isin(labels)]
        # Otherwise a second look would take the model's errors out of its test.
        drawn = set(old.loc[(old["chosen"] == "random") & (old["label"] != ""), "row"])
        given = [number for number, label in labels.items() if label]
        new = pd.DataFrame(
            {
                "image": scene.frame.image,
                "page": scene.frame.page,
                "x": [scene.objects[number].x for number in given],
                "y": [scene.objects[number].y for number in given],
                "label": [labels[number] for number in given],
                "chosen": ["random" if number in drawn else IN_FRAME for number in given],
                "row": np.array(given, int),
            }
        )
        new = with_users_cells(new, old).assign(row=np.array([scene.rows[number] for number in given], int))
        change.replace(self._records.labels, scene.lines.loc[old.index], new)

    def _note(self, change: Change, scene: Scene, notes: Sequence[Mapping[str, object]]) -> None:
        rows = pd.DataFrame(notes).assign(image=scene.frame.image, page=scene.frame.page)
        rows = rows.reindex(columns=list(CORRECTION_COLUMNS)).astype(CORRECTION_COLUMNS).round(2)
        change.add(self._records.corrections, rows.assign(what=rows["what"].map(str)))

    def _marks_on(self, scene: Scene, target: int) -> pd.DataFrame:
        marks = scene.corrections[scene.corrections["what"].isin(MARKS)]
        return marks[scene.holders(marks) == target]

    def _accepted_under(self, scene: Scene, x: float, y: float) -> int:
        target = scene.under(x, y)
        if target is None or not scene.objects[target].accepted:
            raise ConflictError("No counted object lies there.")
        return target


def version_of(scene: Scene) -> str:
    """Changes with the objects and with their labels."""
    facts = [
        (one.x, one.y, one.reason, label) for one, label in zip(scene.objects, scene.labels, strict=True)
    ]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _note_of(what: What, mark: Mark) -> dict[str, object]:
    width, height = mark.box or (np.nan, np.nan)
    return {"what": what, "x": mark.x, "y": mark.y, "box_width": width, "box_height": height}


def _marked(what: What, one: Detection) -> dict[str, object]:
    return _note_of(what, Mark(one.x, one.y, tuple(np.ptp(one.outline, axis=0).tolist())))


def _replaced(one: Detection) -> dict[str, object]:
    return _note_of(What.REPLACED, Mark(one.x, one.y))


def _is_centred(one: Detection, on: Detection | Mark) -> bool:
    return math.hypot(one.x - on.x, one.y - on.y) < _NEAR_THE_CENTRE * one.length
