"""What the annotation formats have in common."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark

MAX_MEGABYTES = 20
"""Of a file that annotates one image and does not embed it."""
TO_CENTRE = 0.5
"""Most tools measure from the image's corner, and lvqscope from the centre of its first pixel."""
_FARTHEST = 1e7
_MAIN_PIECE = 0.8


class LabelledMark(NamedTuple):
    mark: Mark
    label: str
    place: str
    """Where it stands in its file, such as "line 3"."""
    plane: int | Mapping[str, int] = 1
    """In a stack: the page, or the step on each axis, such as {"Z": 3, "T": 1}."""


@dataclass(frozen=True)
class Annotation:
    """The marks on one image."""

    marks: list[LabelledMark]
    image_names: Sequence[str] = ()
    """What the file calls its image, if anything."""
    image_size: tuple[int, int] | None = None
    """The width and height that the file states."""
    follows_tag: bool = True
    """Whether the tool shows an image turned as its orientation tag says."""


def stated_size(width: Any, height: Any) -> tuple[int, int] | None:
    """Tools write 0, or nothing, for a size that they do not know."""
    size = int(float(width or 0)), int(float(height or 0))
    return size if all(size) else None


def box_mark(corners: ArrayLike) -> Mark:
    """From two opposite corners, or all four."""
    points = _usable(corners)
    (x, y), (width, height) = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0)
    return Mark(float(x), float(y), (float(width), float(height)) if width and height else None)


def outline_mark(corners: ArrayLike) -> Mark:
    """From a polygon. One that crosses itself or has no area gives its box alone."""
    points = _usable(corners)
    mean = points.mean(axis=0)
    start = points - mean
    end = np.roll(start, -1, axis=0)
    areas = start[:, 0] * end[:, 1] - end[:, 0] * start[:, 1]
    # Where an outline crosses itself, areas cancel and their quotient can lie anywhere.
    is_simple = abs(areas.sum()) > 0.5 * np.abs(areas).sum()
    x, y = mean + areas @ (start + end) / (3 * areas.sum()) if is_simple else mean
    return Mark(float(x), float(y), box_mark(points).box, points if is_simple else None)


def pieces_mark(outlines: Sequence[ArrayLike]) -> Mark:
    """From the polygons of one object. Beside a main piece, the others are holes or crumbs."""
    pieces = [outline_mark(outline) for outline in outlines]
    areas = [np.prod(piece.box or 0) for piece in pieces]
    if max(areas) >= _MAIN_PIECE * sum(areas):
        return pieces[int(np.argmax(areas))]
    return box_mark(np.concatenate([_usable(outline) for outline in outlines]))


def point_mark(points: ArrayLike) -> Mark:
    """From a point, or from a line, whose middle counts."""
    return Mark(*_usable(points).mean(axis=0).tolist())


def _usable(corners: ArrayLike) -> Array:
    points = np.array(corners, np.float64)
    if points.shape[1:] != (2,) or not len(points) or not (np.abs(points) < _FARTHEST).all():
        raise ValueError("a shape has no usable points")
    return points
