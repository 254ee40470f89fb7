"""LabelMe's JSON files, one per image."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.io.annotations import (
    TO_CENTRE,
    Annotation,
    LabelledMark,
    box_mark,
    outline_mark,
    point_mark,
    stated_size,
)

_NO_CLASS = "__ignore__"
_NO_OBJECT = "_background_"
"""The two names that LabelMe reserves."""
_OUTLINES = ("polygon", "oriented_rectangle", "rotation")
_WIDEST_GROUP = 1.5
"""In lengths of its longest piece. Two whole objects take more room, even if they touch."""


def is_labelme(document: dict[str, Any]) -> bool:
    return "shapes" in document


def labelme_annotations(document: dict[str, Any]) -> list[Annotation]:
    groups = defaultdict(list)
    for number, shape in enumerate(document["shapes"], 1):
        mark, group = _mark(shape, number), shape.get("group_id")
        groups[number if group is None or not mark.mark.box else (mark.label, group)].append(mark)
    # People also use groups to number classes or clumps.
    are_objects = all(map(_lie_as_one, groups.values()))
    marks = [mark for pieces in groups.values() for mark in ([_joined(pieces)] if are_objects else pieces)]
    size = stated_size(document.get("imageWidth"), document.get("imageHeight"))
    kept = [mark for mark in marks if mark.label != _NO_OBJECT]
    return [Annotation(kept, [str(document.get("imagePath") or "")], size)]


def _lie_as_one(pieces: list[LabelledMark]) -> bool:
    if len(pieces) == 1:
        return True
    longest = np.max([piece.mark.box for piece in pieces])
    return bool(np.ptp(_corners(pieces), axis=0).max() <= _WIDEST_GROUP * longest)


def _joined(pieces: list[LabelledMark]) -> LabelledMark:
    """To LabelMe, the shapes of one label and group are one object, such as a grain that a fibre crosses."""
    return pieces[0]._replace(mark=box_mark(_corners(pieces))) if len(pieces) > 1 else pieces[0]


def _corners(pieces: list[LabelledMark]) -> Array:
    centres, sizes = np.array([((mark.x, mark.y), mark.box) for mark, *_ in pieces]).swapaxes(0, 1)
    return np.concatenate([centres - sizes / 2, centres + sizes / 2])


def _mark(shape: dict[str, Any], number: int) -> LabelledMark:
    points = np.array(shape["points"], float) - TO_CENTRE
    kind = shape.get("shape_type") or "polygon"
    if kind == "circle" and len(points) == 2:  # stored as its centre and a point on its rim
        mark = box_mark(points[0] + math.dist(*points) * np.array([[-1], [1]]))
    elif kind in ("rectangle", "mask"):
        mark = box_mark(points)
    else:
        mark = outline_mark(points) if kind in _OUTLINES and len(points) > 2 else point_mark(points)
    return LabelledMark(
        mark, "" if shape["label"] in (None, _NO_CLASS) else str(shape["label"]), f"shape {number}"
    )
