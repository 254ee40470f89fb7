"""What the annotation formats have in common."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark


class LabelledMark(NamedTuple):
    mark: Mark
    label: str
    place: str
    """Where it stands in its file, such as "line 3"."""


@dataclass(frozen=True)
class Annotation:
    """The marks on one image."""

    marks: list[LabelledMark]
    image_names: list[str]
    """What the file calls its image, if anything."""
    image_size: tuple[int, int] | None
    """The width and height that the file states."""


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


def point_mark(points: ArrayLike) -> Mark:
    """From a point, or from a line, whose middle counts."""
    return Mark(*_usable(points).mean(axis=0).tolist())


def _usable(corners: ArrayLike) -> Array:
    points = np.array(corners, np.float64)
    if points.shape[1:] != (2,) or not len(points) or not np.isfinite(points).all():
        raise ValueError("a shape has no usable points")
    return points
