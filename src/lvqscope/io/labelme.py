"""LabelMe's JSON files, one per image."""

import math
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


def is_labelme(document: dict[str, Any]) -> bool:
    return "shapes" in document


def labelme_annotations(document: dict[str, Any]) -> list[Annotation]:
    marks = [_mark(shape, number) for number, shape in enumerate(document["shapes"], 1)]
    size = stated_size(document.get("imageWidth"), document.get("imageHeight"))
    kept = [mark for mark in marks if mark.label != _NO_OBJECT]
    return [Annotation(kept, [str(document.get("imagePath") or "")], size)]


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
