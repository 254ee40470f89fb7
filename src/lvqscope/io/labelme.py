"""LabelMe's JSON files, one per image."""

import math
from collections import defaultdict
from typing import Any

import numpy as np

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
_WIDEST_GROUP = 3
"""In sizes of its largest piece. People also use a group to number a class, whose objects lie apart."""


def is_labelme(document: dict[str, Any]) -> bool:
    return "shapes" in document


def labelme_annotations(document: dict[str, Any]) -> list[Annotation]:
    groups = defaultdict(list)
    for number, shape in enumerate(document["shapes"], 1):
        mark, group = _mark(shape, number), shape.get("group_id")
        groups[number if group is None or not mark.mark.box else (mark.label, group)].append(mark)
    marks = [mark for pieces in groups.values() for mark in _objects(pieces)]
    size = stated_size(document.get("imageWidth"), document.get("imageHeight"))
    kept = [mark for mark in marks if mark.label != _NO_OBJECT]
    return [Annotation(kept, [str(document.get("imagePath") or "")], size)]


def _objects(pieces: list[LabelledMark]) -> list[LabelledMark]:
    """To LabelMe, the shapes of one label and group are one object, such as a grain that a fibre crosses."""
    if len(pieces) == 1:
        return pieces
    centres, sizes = np.array([((mark.x, mark.y), mark.box) for mark, *_ in pieces]).swapaxes(0, 1)
    corners = np.concatenate([centres - sizes / 2, centres + sizes / 2])
    if np.ptp(corners, axis=0).max() > _WIDEST_GROUP * sizes.max():
        return pieces
    return [pieces[0]._replace(mark=box_mark(corners))]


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
