"""Hold each labelled frame's detections against its labels: amend the objects, and record how they agreed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import pandas as pd

from lvqscope.api.completion import completed
from lvqscope.api.detecting import Detectors
from lvqscope.api.segmenting import SegmentedFrame
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.frames import FrameRef
from lvqscope.evaluation.detection import at_border, centres, match_marks
from lvqscope.evaluation.end_to_end import OUTCOME_COLUMNS
from lvqscope.evaluation.matching import locate_marks
from lvqscope.io.images import read_frame
from lvqscope.io.marks import marks_by_frame


def amend(
    frames: Iterable[SegmentedFrame], labels: pd.DataFrame, detectors: Detectors, folder: Path
) -> tuple[list[SegmentedFrame], pd.DataFrame]:
    """The frames that `labels` change, with only their changed and new objects; and the outcomes."""
    in_full = marks_by_frame(labels[labels["in_full"]])
    in_part = marks_by_frame(labels[~labels["in_full"] & (labels["label"] != "")])  # a skip is no label
    amended, outcomes = [], []
    for frame in frames:
        place, found = FrameRef(frame.ref.image, frame.ref.page), list(frame.detections.values())
        detector, read = detectors.for_image(place.image), cache(partial(read_frame, folder, place))
        objects = found
        if place in in_full:
            objects = completed(objects, in_full[place], True, detector, read)
            scored = detectors.may_be_scored_on(place.image, frame.content)
            rows = _outcomes(frame, objects, in_full[place], detectors.final.object_length)
            outcomes += [(place.image, place.page, *row, scored) for row in rows]
        if place in in_part:
            objects = completed(objects, in_part[place], False, detector, read)
        if changed := {n: one for n, one in enumerate(objects) if one is not frame.detections.get(n)}:
            amended.append(replace(frame, detections=changed))
    return amended, pd.DataFrame(outcomes, columns=list(OUTCOME_COLUMNS)).astype(OUTCOME_COLUMNS)


def _outcomes(
    frame: SegmentedFrame, objects: Sequence[Detection], marks: Sequence[Mark], length: float
) -> Iterator[tuple[bool, int, int]]:
    """`is_mark`, `detected` and `carrier` for each mark and each extra away from the border."""
    before, after = (
        [*(n for n, one in enumerate(each) if one.accepted), -1]
        for each in (frame.detections.values(), objects)
    )
    matches = match_marks(marks, frame.accepted, length).tolist()
    carriers = locate_marks([objects[number] for number in after[:-1]], marks).tolist()
    for match, carrier, cut in zip(
        matches, carriers, at_border(centres(marks), length, frame.shape), strict=True
    ):
        if not cut:
            yield True, before[match], after[carrier]
    for index, cut in enumerate(at_border(centres(frame.accepted), length, frame.shape)):
        if not cut and index not in matches:
            yield False, before[index], -1
