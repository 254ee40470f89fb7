"""Labels overrule detection: a label on a rejected or missed object brings that object in."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.api.scans import outlines_at
from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.frames import Region
from lvqscope.core.scans import LazyFrame
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.rejection import SPLIT_BY_MARKS
from lvqscope.evaluation.detection import match_marks
from lvqscope.evaluation.matching import locate_marks

_SAME_PLACE = 0.2
"""Two marks this close, in the smaller one's size, mean one object."""
_OWN_OUTLINE = (0.4, 2.0)
"""A rejected object keeps its outline at this share of the mark's length. Others are clumps or parts."""
_BLANK = 0.1
"""Nothing lies at a point whose surroundings vary by less than this share of an object's."""
_CELLS = 8
_CELL_PLANES = np.linalg.qr(
    np.column_stack([np.ones(_CELLS**2), *np.indices((_CELLS, _CELLS)).reshape(2, -1)])
)[0]


def completed(
    found: Sequence[Detection],
    marks: Sequence[Mark],
    in_full: bool,
    detector: Detector,
    frame: LazyFrame,
) -> list[Detection]:
    """`found`, some of them changed, and then the objects that the marks add. Pixels are read only if needed.

    Where a frame is marked `in_full`, each mark is an object of its own, so one that holds several is split.
    """
    objects, length = list(found), detector.object_length
    accepted = [number for number, one in enumerate(objects) if one.accepted]
    holders = locate_marks([objects[number] for number in accepted], marks)
    wanting = holders < 0
    if in_full:
        for holder in _ill_fitting([objects[number] for number in accepted], marks, holders, length):
            objects[accepted[holder]] = replace(objects[accepted[holder]], reason=SPLIT_BY_MARKS)
            wanting |= holders == holder
    missing = _distinct([mark for mark, wants in zip(marks, wanting, strict=True) if wants], length)

    rejected = [number for number, one in enumerate(found) if one.reason not in ("", SPLIT_BY_MARKS)]
    holders = locate_marks([found[number] for number in rejected], missing)
    traced = []
    for mark, holder in zip(missing, holders.tolist(), strict=True):
        alone = holder >= 0 and np.sum(holders == holder) == 1
        if (
            alone
            and _OWN_OUTLINE[0] < found[rejected[holder]].length / max(mark.box or [length]) < _OWN_OUTLINE[1]
        ):
            objects[rejected[holder]] = replace(found[rejected[holder]], reason="")
        else:
            traced.append(mark)
    if not traced:
        return objects
    traced = [mark for mark in traced if frame.extent.holds(mark.x, mark.y)]
    if traced and not in_full:
        traced = _showing_something(
            frame, traced, np.vstack([centres([found[n] for n in accepted]), centres(traced)]), length
        )
    # The marks that have their object come along, since neighbours bound each other's outlines.
    others = [
        mark for mark, wants in zip(marks, wanting, strict=True) if not wants and _near(mark, traced, length)
    ]
    return objects + [replace(one, reason="") for one in outlines_at(frame, traced, others, detector)]


def _ill_fitting(
    objects: Sequence[Detection], marks: Sequence[Mark], holders: Array, length: float
) -> list[int]:
    """The objects that hold several marks, or one mark that is of something else."""
    matched = set(match_marks(marks, objects, length).tolist())
    held: dict[int, list[Mark]] = {}
    for mark, holder in zip(marks, holders.tolist(), strict=True):
        held.setdefault(holder, []).append(mark)
    held.pop(-1, None)
    return [
        holder for holder, own in held.items() if holder not in matched or len(_distinct(own, length)) > 1
    ]


def _distinct(marks: Sequence[Mark], length: float) -> list[Mark]:
    points, sizes = centres(marks), np.array([min(mark.box or [length]) for mark in marks])
    return [
        mark
        for index, mark in enumerate(marks)
        if (
            np.hypot(*(points[:index] - points[index]).T)
            > _SAME_PLACE * np.minimum(sizes[:index], sizes[index])
        ).all()
    ]


def _near(mark: Mark, others: Sequence[Mark], length: float) -> bool:
    return any(
        np.hypot(mark.x - other.x, mark.y - other.y) < 2 * max(mark.box or [length]) for other in others
    )


def _showing_something(frame: LazyFrame, marks: Sequence[Mark], objects: Array, length: float) -> list[Mark]:
    """A stray click, or a position in other units, must not turn the empty slide into a training object."""

    def variation(x: float, y: float) -> float:
        left, top = (max(round(centre - 0.75 * length), 0) for centre in (x, y))
        window = frame.read(Region(left, top, round(x + 0.75 * length) + 1, round(y + 0.75 * length) + 1))
        cells = cv2.resize(window, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA).reshape(_CELLS**2, -1)
        return float((cells - _CELL_PLANES @ (_CELL_PLANES.T @ cells)).std(axis=0).max())

    usual = np.median([variation(x, y) for x, y in objects[:: len(objects) // 50 + 1].tolist()])
    return [mark for mark in marks if variation(mark.x, mark.y) > _BLANK * usual]
