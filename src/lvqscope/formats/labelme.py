"""LabelMe's JSON files, one per image."""

import json
from pathlib import Path
from typing import Any

from lvqscope.errors import InputError
from lvqscope.formats.annotations import Annotation, Mark, centre
from lvqscope.formats.text_files import open_text


def read_labelme(path: Path) -> Annotation | None:
    """Each shape's centre, or None if this is some other JSON file."""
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


def _mark(shape: dict[str, Any], number: int) -> Mark:
    points = shape["points"]
    # A circle is stored as its centre and a point on its rim.
    x, y = centre(points[:1] if shape.get("shape_type") == "circle" else points)
    label = "" if shape["label"] is None else str(shape["label"])
    return Mark(x - 0.5, y - 0.5, label, f"shape {number}")  # LabelMe measures from the image's corner
