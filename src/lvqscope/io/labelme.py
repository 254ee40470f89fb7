"""LabelMe's JSON files, one per image."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.core.errors import InputError
from lvqscope.io.annotations import Annotation, LabelledMark, box_mark, outline_mark, point_mark
from lvqscope.io.text_files import open_text


def read_labelme(path: Path) -> Annotation | None:
    """Each shape, or None if this is some other JSON file."""
    with open_text(path) as file:
        text = file.read()
    try:
        document = json.loads(text)
        if not isinstance(document, dict) or "shapes" not in document:
            return None
        marks = [_mark(shape, number) for number, shape in enumerate(document["shapes"], 1)]
        width, height = (int(document.get(key) or 0) for key in ("imageWidth", "imageHeight"))
    except KeyError as error:
        raise InputError(f"{path}: a shape in this LabelMe file has no {error}.") from error
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: cannot read this LabelMe file ({error}).") from error
    return Annotation(
        marks, [str(document.get("imagePath") or "")], (width, height) if width and height else None
    )


def _mark(shape: dict[str, Any], number: int) -> LabelledMark:
    points = np.array(shape["points"], float) - 0.5  # LabelMe measures from the image's corner
    kind = shape.get("shape_type") or "polygon"
    if kind == "circle" and len(points) == 2:  # stored as its centre and a point on its rim
        mark = box_mark(points[0] + np.linalg.norm(points[1] - points[0]) * np.array([[-1], [1]]))
    elif kind in ("rectangle", "mask"):
        mark = box_mark(points)
    else:
        mark = outline_mark(points) if kind == "polygon" and len(points) > 2 else point_mark(points)
    return LabelledMark(mark, "" if shape["label"] is None else str(shape["label"]), f"shape {number}")
