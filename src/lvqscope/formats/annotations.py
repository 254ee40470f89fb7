"""What the annotation formats have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Mark(NamedTuple):
    """A labelled point, in pixels from the top left; the centre of the first pixel is (0, 0)."""

    x: float
    y: float
    label: str
    place: str
    """Where it stands in its file, such as "line 3"."""


@dataclass(frozen=True)
class Annotation:
    """The marks on one image."""

    marks: list[Mark]
    image_names: list[str]
    """What the file calls its image, if anything."""
    image_size: tuple[int, int] | None
    """The width and height that the file states."""


def centre(points: Sequence[Sequence[float]]) -> tuple[float, float]:
    """A polygon's centre of area; for a point, a line or two corners of a box, the mean of the points."""
    corners = np.array(points, np.float64).reshape(len(points), 2)
    if not len(corners) or not np.isfinite(corners).all():
        raise ValueError("a shape has no usable points")
    mean = corners.mean(axis=0)
    start = corners - mean
    end = np.roll(start, -1, axis=0)
    areas = start[:, 0] * end[:, 1] - end[:, 0] * start[:, 1]
    # Where an outline crosses itself, areas cancel and their quotient can lie anywhere.
    if abs(areas.sum()) > 0.5 * np.abs(areas).sum():
        mean += areas @ (start + end) / (3 * areas.sum())
    return float(mean[0]), float(mean[1])
