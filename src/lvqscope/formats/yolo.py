"""YOLO's text files, one per image: a class number and a box or polygon in fractions of the image."""

import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from lvqscope.errors import InputError
from lvqscope.formats.annotations import Mark, centre
from lvqscope.formats.text_files import open_text

_NAME_FILES = ("classes.txt", "obj.names", "classes.names", "data.yaml", "data.yml", "dataset.yaml")
_LEVELS_SEARCHED = 3  # data.yaml stands two folders above labels/train/
_LINE = re.compile(r"\s*\d+(\.0*)?(\s+[-+\d.,eE]+){4,}\s*")


def is_yolo(path: Path) -> bool:
    """Whether the first line that holds anything looks like YOLO's."""
    with open_text(path, errors="replace") as file:  # a note beside the labels may be in any encoding
        return bool(_LINE.fullmatch(next((line for line in file if line.strip()), "")))


def read_yolo(path: Path, image_size: tuple[float, float], classes: Mapping[int, str]) -> list[Mark]:
    """Each box's or polygon's centre. Without `classes`, the class numbers are the labels."""
    width, height = image_size
    with open_text(path) as file:
        lines = [(number, line.strip()) for number, line in enumerate(file, 1) if line.strip()]
    marks = []
    for number, line in lines:
        try:
            code, x, y = _parse(line)
        except ValueError as error:
            raise InputError(
                f'{path}, line {number}: "{line[:80]}" is not a YOLO label. Expected a class number, then '
                "x, y, width and height, or a polygon, in fractions of the image such as 0.25."
            ) from error
        if classes and code not in classes:
            raise InputError(f"{path}, line {number}: class {code} has no name in classes.txt or data.yaml.")
        marks.append(Mark(x * width - 0.5, y * height - 0.5, classes.get(code, str(code)), f"line {number}"))
    return marks


def class_names(folder: Path) -> dict[int, str]:
    """The names of the class numbers, from the nearest list of them in or just above `folder`."""
    folder = folder.absolute()
    candidates = (
        parent / name for parent in [folder, *folder.parents][:_LEVELS_SEARCHED] for name in _NAME_FILES
    )
    path = next(filter(Path.is_file, candidates), None)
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


def _parse(line: str) -> tuple[int, float, float]:
    if not _LINE.fullmatch(line):
        raise ValueError("not a class number and coordinates")
    code, *numbers = map(float, line.split())
    if len(numbers) < 6:
        x, y = numbers[:2]
    else:  # a last, unpaired number is a detector's confidence
        x, y = centre(list(zip(numbers[::2], numbers[1::2], strict=False)))
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise ValueError("outside the image")
    return int(code), x, y
