"""Hold each labelled frame's detections against its labels: amend the objects, and record how they agreed."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from lvqscope.api.completion import completed
from lvqscope.api.detecting import Detectors
from lvqscope.api.segmenting import SegmentedFrame
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.frames import FrameRef
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.core.scans import LazyFrame
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import SPLIT_BY_MARKS
from lvqscope.evaluation.detection import at_border, match_marks
from lvqscope.evaluation.end_to_end import OUTCOME_COLUMNS
from lvqscope.evaluation.matching import locate_marks
from lvqscope.io.corrections import What, marks_of
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import in_complete_frames, marks_by_frame

REMOVED = "removed on the page"
_SAME_CENTRE = 0.05
"""In its length. A detection that was replaced must not take one of a better detector with it."""


@dataclass(frozen=True)
class Amendments:
    """What labels and corrections say about where one frame's objects are."""

    in_full: Sequence[Mark] | None = None
    """Every object of the frame, if all are marked."""
    distinct: Sequence[Mark] = ()
    """Each is an object of its own."""
    labelled: Sequence[Mark] = ()
    """Each lies on an object."""
    replaced: Sequence[Mark] = ()
    removed: Sequence[Mark] = ()
    fronts: Sequence[tuple[Mark, float]] = ()

    def applied_to(self, found: Sequence[Detection], detector: Detector, frame: LazyFrame) -> list[Detection]:
        """`found`, some of them changed, and then the objects that are added."""
        objects = [
            replace(one, reason=SPLIT_BY_MARKS) if any(_centred(one, at) for at in self.replaced) else one
            for one in found
        ]
        for marks, own_object in ((self.in_full, True), (self.distinct, True), (self.labelled, False)):
            if marks:
                objects = completed(objects, marks, own_object, detector, frame)
        for mark, angle in self.fronts:
            number = accepted_at(objects, [mark])[0]
            if number >= 0 and math.cos(math.radians(objects[number].angle - angle)) < 0:
                objects[number] = replace(objects[number], angle=(objects[number].angle + 180) % 360)
        for number in set(accepted_at(objects, self.removed)) - {-1}:
            objects[number] = replace(objects[number], reason=REMOVED)
        return objects


def amendments_by_frame(
    labels: pd.DataFrame | None, corrections: pd.DataFrame, classified: bool = True
) -> dict[FrameRef, Amendments]:
    """`labels` are as `read_positions` gives them.

    Unless the objects are `classified`, no class can keep debris out of the counts, so it is rejected.
    """
    parts: dict[FrameRef, dict[str, Any]] = defaultdict(dict)
    if labels is not None:
        # A complete frame holds what its marks say, whatever was labelled there under another detector.
        in_full, names = labels["in_full"].to_numpy(bool), labels["label"].to_numpy()
        in_part = ~in_full & ~in_complete_frames(labels) & (names != "")
        for name, rows in (("in_full", in_full), ("labelled", in_part)):
            for frame, marks in marks_by_frame(labels[rows]).items():
                parts[frame][name] = marks
        if not classified:
            debris = labels[names == NOT_AN_OBJECT]
            for frame, x, y in zip(
                _frames_of(debris), debris["x"].tolist(), debris["y"].tolist(), strict=True
            ):
                parts[frame].setdefault("removed", []).append(Mark(x, y))

    columns = corrections["what"].tolist(), marks_of(corrections), corrections["angle"].tolist()
    noted = list(zip(_frames_of(corrections), *columns, strict=True))
    complete = {frame for frame, what, _, _ in noted if what == What.COMPLETE}
    for frame, what, mark, angle in noted:
        part = parts[frame]
        if what == What.FRONT:
            part.setdefault("fronts", []).append((mark, angle))
        elif what == What.REPLACED:
            part.setdefault("replaced", []).append(mark)
        elif frame not in complete:  # whose marks are among the labels
            part.setdefault("distinct", []).append(mark)
    return {frame: Amendments(**part) for frame, part in parts.items()}


def amend(
    frames: Iterable[SegmentedFrame],
    amendments: Mapping[FrameRef, Amendments],
    detectors: Detectors,
    reader: FrameReader,
) -> tuple[list[SegmentedFrame], pd.DataFrame]:
    """The frames that change, with only their changed and new objects; and the outcomes."""
    amended, outcomes = [], []
    for frame in frames:
        place = FrameRef(frame.ref.image, frame.ref.page)
        if not (own := amendments.get(place)):
            continue
        detector = detectors.for_image(place.image)
        objects = own.applied_to(list(frame.detections.values()), detector, reader.kept(place))
        if own.in_full is not None:
            scored = detectors.may_be_scored_on(place.image, frame.content)
            rows = _outcomes(frame, objects, own.in_full, detectors.final.object_length)
            outcomes += [(place.image, place.page, *row, scored) for row in rows]
        if changed := {n: one for n, one in enumerate(objects) if one is not frame.detections.get(n)}:
            amended.append(replace(frame, detections=changed))
    return amended, pd.DataFrame(outcomes, columns=list(OUTCOME_COLUMNS)).astype(OUTCOME_COLUMNS)


def accepted_at(objects: Sequence[Detection], marks: Sequence[Mark]) -> list[int]:
    """For each mark, the place in `objects` of the accepted one under it, or −1."""
    numbers = [*(number for number, one in enumerate(objects) if one.accepted), -1]
    return [numbers[index] for index in locate_marks([objects[n] for n in numbers[:-1]], marks)]


def _centred(found: Detection, mark: Mark) -> bool:
    return math.hypot(found.x - mark.x, found.y - mark.y) < _SAME_CENTRE * found.length


def _frames_of(rows: pd.DataFrame) -> Iterator[FrameRef]:
    return map(FrameRef, rows["image"].tolist(), rows["page"].tolist())


def _outcomes(
    frame: SegmentedFrame, objects: Sequence[Detection], marks: Sequence[Mark], length: float
) -> Iterator[tuple[bool, int, int]]:
    """`is_mark`, `detected` and `carrier` for each mark and each extra away from the border."""
    before = [*(n for n, one in enumerate(frame.detections.values()) if one.accepted), -1]
    matches = match_marks(marks, frame.accepted, length).tolist()
    carriers = accepted_at(objects, marks)
    for match, carrier, cut in zip(
        matches, carriers, at_border(centres(marks), length, frame.shape), strict=True
    ):
        if not cut:
            yield True, before[match], carrier
    for index, cut in enumerate(at_border(centres(frame.accepted), length, frame.shape)):
        if not cut and index not in matches:
            yield False, before[index], -1
