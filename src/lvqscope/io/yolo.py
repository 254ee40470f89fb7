"""YOLO's text files, one per image: a class number and a box or polygon in fractions of the image.

Ultralytics may add keypoints to a box, and to any line a confidence and then a track's number.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import yaml

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark
from lvqscope.core.errors import InputError
from lvqscope.io.annotation_names import YAML_SUFFIXES, class_lists, is_usual_list
from lvqscope.io.annotations import MAX_MEGABYTES, TO_CENTRE, LabelledMark, box_mark, outline_mark
from lvqscope.io.text_files import open_text, read_text

_LINE = re.compile(r"\s*\d+(\.0*)?(\s+[-+\d.,eE]+){4,}\s*")
_CHARACTERS_TO_JUDGE = 1000
_LIST_MEGABYTES = 1
_BOX = 4
_VISIBLE = 2
_ROUNDING_PIXELS = 0.01


class Scheme(NamedTuple):
    """What a data set's own files say of its labels."""

    classes: Mapping[int, str]
    """Without any, the class numbers are the labels."""
    has_keypoints: bool = False


def is_yolo(path: Path) -> bool:
    """Whether the first line that holds anything looks like YOLO's."""
    with open_text(path, errors="replace") as file:  # a note beside the labels may be in any encoding
        return bool(_LINE.fullmatch("".join(file.read(_CHARACTERS_TO_JUDGE).strip().splitlines()[:1])))


def read_yolo(path: Path, image_size: tuple[int, int], scheme: Scheme) -> list[LabelledMark]:
    """Each box or polygon."""
    text = read_text(path, MAX_MEGABYTES)
    lines = {number: line.strip() for number, line in enumerate(text.splitlines(), 1) if line.strip()}
    codes, rows, marks = [], [], []
    try:
        for number in lines:
            code, row = _numbers(lines[number])
            codes.append(code)
            rows.append(row)
        for number, code, row in zip(lines, codes, _coordinates(rows, scheme, path), strict=True):
            if scheme.classes and code not in scheme.classes:
                raise InputError(f"{path}, line {number}: class {code} has no name in the list of classes.")
            label = scheme.classes.get(code, str(code))
            marks.append(LabelledMark(_mark(row, image_size), label, f"line {number}"))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(
            f'{path}, line {number}: "{lines[number][:80]}" is not a YOLO label. Expected a class number, '
            "then x, y, width and height, or a polygon, in fractions of the image such as 0.25."
        ) from error
    return marks


def scheme_in(folder: Path) -> Scheme:
    """The nearest list of classes names them, and the nearest YAML file says if there are keypoints."""
    files = class_lists(folder)
    if not files:
        return Scheme({})
    nearest = _read_scheme(files[0])
    for rival in [] if is_usual_list(files[0]) else files[1:]:
        if rival.parent == files[0].parent and _read_scheme(rival) != nearest:
            raise InputError(
                f"{files[0]} and {rival.name} could each name the classes of {folder}. "
                "Move one away, or call the right one data.yaml."
            )
    described = next((_read_scheme(file) for file in files if file.suffix in YAML_SUFFIXES), nearest)
    return Scheme(nearest.classes, described.has_keypoints)


def _read_scheme(path: Path) -> Scheme:
    text = read_text(path, _LIST_MEGABYTES)
    if path.suffix not in YAML_SUFFIXES:
        return Scheme({code: name for code, name in enumerate(text.splitlines()) if name.strip()})
    try:
        document = yaml.load(text, yaml.BaseLoader)  # all strings: a class "no" must not become False
        names = document.get("names", []) if "nc" in document else document["names"]
        pairs = enumerate(names) if isinstance(names, list) else names.items()
        return Scheme({int(code): name.strip() for code, name in pairs}, "kpt_shape" in document)
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"{path}: expected the list of classes under `names` ({error}).") from error


def _numbers(line: str) -> tuple[int, Array]:
    if not _LINE.fullmatch(line):
        raise ValueError("not a class number and coordinates")
    code, *words = line.split()
    numbers = np.array(words, float)
    if not (np.abs(numbers) < 2**31).all():
        raise ValueError("too large for a fraction, or for a track's number")
    return int(code.partition(".")[0]), numbers


def _coordinates(rows: list[Array], scheme: Scheme, path: Path) -> list[Array]:
    """Each line's box or polygon alone."""
    if scheme.has_keypoints or _have_visibilities(rows):
        return [row[:_BOX] for row in rows]
    # A polygon's last corner may lie at 1 too, but hardly that of every polygon, or of a lone triangle.
    tracked = all(len(row) > _BOX and row[-1] >= 1 and row[-1].is_integer() for row in rows)
    if tracked and any(row[-1] > 1 or len(row) == _BOX + 2 for row in rows):
        rows = [row[:-1] for row in rows]
    if len({len(row) for row in rows}) == 1 and all(map(_could_have_keypoints, rows)):
        raise InputError(
            f"{path}: its lines look like boxes with keypoints, and not like polygons. If they are, "
            "put the data set's YAML file, with its `kpt_shape`, beside the labels."
        )
    return [row[: len(row) // 2 * 2] for row in rows]  # a last, unpaired number is a confidence


def _have_visibilities(rows: list[Array]) -> bool:
    """Whether each third number after the box is 0, 1 or 2, as no coordinate can be."""
    flags = {flag for row in rows for flag in row[_BOX + 2 :: 3].tolist()}
    return _VISIBLE in flags and flags <= {0, 1, _VISIBLE} and all((len(row) - _BOX) % 3 == 0 for row in rows)


def _could_have_keypoints(row: Array) -> bool:
    """Read as a polygon, a box's width and height would be a corner far from all the others."""
    for step in (2, 3):
        keypoints = row[_BOX : len(row) - (len(row) - _BOX) % step].reshape(-1, step)[:, :2]
        distances = np.linalg.norm(keypoints[keypoints.any(axis=1)] - row[:2], axis=1)
        if len(distances) > 1 and 2 * distances.max() < np.linalg.norm(row[2:_BOX] - row[:2]):
            return True
    return False


def _mark(row: Array, image_size: tuple[int, int]) -> Mark:
    points = row.reshape(-1, 2) * image_size
    if len(row) == _BOX:
        centre, size = points
        mark = box_mark(np.array([centre - size / 2, centre + size / 2]) - TO_CENTRE)
    else:
        mark = outline_mark(points - TO_CENTRE)
    from_corner = np.add((mark.x, mark.y), TO_CENTRE)
    if not np.allclose(from_corner, from_corner.clip(0, image_size), rtol=0, atol=_ROUNDING_PIXELS):
        raise ValueError("outside the image")
    return mark
