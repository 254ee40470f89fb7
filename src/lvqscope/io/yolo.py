"""YOLO's text files, one per image: a class number and a box or polygon in fractions of the image."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import yaml

from lvqscope.core.detection import Mark
from lvqscope.core.errors import InputError
from lvqscope.io.annotations import LabelledMark, box_mark, outline_mark
from lvqscope.io.label_sources import class_list
from lvqscope.io.text_files import open_text

_LINE = re.compile(r"\s*\d+(\.0*)?(\s+[-+\d.,eE]+){4,}\s*")


def is_yolo(path: Path) -> bool:
    """Whether the first line that holds anything looks like YOLO's."""
    with open_text(path, errors="replace") as file:  # a note beside the labels may be in any encoding
        return bool(_LINE.fullmatch(next((line for line in file if line.strip()), "")))


def read_yolo(path: Path, image_size: tuple[int, int], classes: Mapping[int, str]) -> list[LabelledMark]:
    """Each box or polygon. Without `classes`, the class numbers are the labels."""
    with open_text(path) as file:
        lines = [(number, line.strip()) for number, line in enumerate(file, 1) if line.strip()]
    marks = []
    for number, line in lines:
        try:
            code, mark = _parse(line, image_size)
        except ValueError as error:
            raise InputError(
                f'{path}, line {number}: "{line[:80]}" is not a YOLO label. Expected a class number, then '
                "x, y, width and height, or a polygon, in fractions of the image such as 0.25."
            ) from error
        if classes and code not in classes:
            raise InputError(f"{path}, line {number}: class {code} has no name in classes.txt or data.yaml.")
        marks.append(LabelledMark(mark, classes.get(code, str(code)), f"line {number}"))
    return marks


def class_names(folder: Path) -> dict[int, str]:
    """The names of the class numbers, from the nearest list of them in or just above `folder`."""
    path = class_list(folder)
    if path is None:
        return {}
    with open_text(path) as file:
        text = file.read()
    if path.suffix not in (".yaml", ".yml"):
        return {code: name for code, name in enumerate(text.splitlines()) if name.strip()}
    try:
        names = yaml.load(text, yaml.BaseLoader)["names"]  # all strings: a class "no" must not become False
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        return {int(code): str(name) for code, name in pairs}
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"{path}: expected the list of classes under `names` ({error}).") from error


def _parse(line: str, image_size: tuple[int, int]) -> tuple[int, Mark]:
    if not _LINE.fullmatch(line):
        raise ValueError("not a class number and coordinates")
    code, *numbers = map(float, line.split())
    # A last, unpaired number is a detector's confidence.
    pairs = np.reshape(numbers[: len(numbers) // 2 * 2], (-1, 2)) * image_size
    mark = (
        box_mark(pairs[0] - 0.5 + pairs[1] * [[-0.5], [0.5]])
        if len(pairs) == 2
        else outline_mark(pairs - 0.5)
    )
    if not all(
        -0.51 <= place <= side - 0.49 for place, side in zip((mark.x, mark.y), image_size, strict=True)
    ):
        raise ValueError("outside the image")
    return int(code), mark
