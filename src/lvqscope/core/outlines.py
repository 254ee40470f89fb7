"""Closed outlines, and the position, axes and size that follow from them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS, Detection, Mark, centres
from lvqscope.core.jit import kernel

# Small masks are enlarged to about this many pixels before tracing, so that the outline has no steps.
_TRACING_SIZE = 128
_SUBPIXEL_BITS = 4


def outline_of_mask(mask: Array) -> Array:
    """The outline of the largest piece of a non-empty mask, along the outer edges of its pixels."""
    left, top, columns, rows = cv2.boundingRect(mask.astype(np.uint8))
    tight = np.pad(mask[top : top + rows, left : left + columns].astype(np.float32), 1)
    zoom = math.ceil(_TRACING_SIZE / max(rows, columns))
    enlarged = cv2.resize(tight, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR) >= 0.5
    contours, _ = cv2.findContours(enlarged.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    points = max(contours, key=cv2.contourArea)[:, 0].astype(np.float64)
    # OpenCV traces the centres of the border pixels, half a pixel inside the edge.
    outward = points - points.mean(axis=0)
    points += 0.5 * outward / np.maximum(np.hypot(*outward.T), 1)[:, None]
    return evenly_spaced((points + 0.5) / zoom - 1.5 + (left, top))


def mask_of_outline(outline: Array, shape: tuple[int, ...]) -> Array:
    """uint8: 1 inside an outline whose points may lie between the pixels."""
    fixed_point = np.rint(outline * 2**_SUBPIXEL_BITS).astype(np.int32)
    return cv2.fillPoly(np.zeros(shape, np.uint8), [fixed_point], 1, shift=_SUBPIXEL_BITS)


def corner_of(bbox: tuple[int, ...]) -> Array:
    """x and y of the first pixel in a bounding box from scikit-image."""
    return np.array([bbox[1], bbox[0]], np.float32)


def evenly_spaced(points: Array) -> Array:
    """`OUTLINE_POINTS` points at equal distances along a closed polygon."""
    spaced = np.empty((OUTLINE_POINTS, 2), np.float32)
    _space_evenly(np.array(points, float, order="C"), np.empty(len(points)), spaced)
    return spaced


@kernel
def _space_evenly(points: Array, sides: Array, spaced: Array) -> None:
    count, perimeter = len(points), 0.0
    for side in range(count):
        end = side + 1 - count
        sides[side] = math.sqrt(
            (points[end, 0] - points[side, 0]) ** 2 + (points[end, 1] - points[side, 1]) ** 2
        )
        perimeter += sides[side]
    side, passed = 0, 0.0
    for place in range(len(spaced)):
        wanted = place * perimeter / len(spaced)
        while side < count - 1 and passed + sides[side] <= wanted:
            passed += sides[side]
            side += 1
        share = (wanted - passed) / sides[side] if sides[side] else 0.0
        for axis in range(2):
            spaced[place, axis] = (1 - share) * points[side, axis] + share * points[side + 1 - count, axis]


def measure(outline: Array) -> Detection:
    """The centroid, the principal axis, and the extent along and across it.

    The angle lies between 0 and 180; a detector decides which end is the front.
    """
    moments = cv2.moments(outline)
    x, y = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    angle = math.degrees(-0.5 * math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"])) % 180
    return Detection(x, y, _extent(outline, angle), _extent(outline, angle - 90), angle, outline)


@kernel
def _extent(outline: Array, angle: float) -> float:
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    least, most = math.inf, -math.inf
    for point in range(len(outline)):
        along = outline[point, 0] * cosine - outline[point, 1] * sine
        least, most = min(least, along), max(most, along)
    return most - least


def axes(angle: float) -> Array:
    """Unit vectors (x, y) along and across an axis at `angle` degrees, one in each row."""
    cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return np.array([[cosine, -sine], [sine, cosine]])


def overlaps(shapes: Sequence[Detection]) -> list[list[int]]:
    """For each of one or more shapes, the others whose centre it covers, or that cover its own."""
    places = centres(shapes)
    by_x = np.argsort(places[:, 0])
    xs = places[by_x, 0]
    found: list[list[int]] = [[] for _ in shapes]
    for index, shape in enumerate(shapes):
        first, last = xs.searchsorted((shape.x - shape.length, shape.x + shape.length))
        band = by_x[first:last]
        for other in band[np.abs(places[band, 1] - shape.y) < shape.length].tolist():
            if other != index and cv2.pointPolygonTest(shape.outline, places[other], False) > 0:
                found[index].append(other)
                found[other].append(index)
    return found


def widened(detection: Detection, distances: Array) -> Array:
    """The outline moved away from the centre by each of `distances`: (distances, points, 2)."""
    outward = detection.outline - np.array([detection.x, detection.y])
    outward /= np.maximum(np.hypot(*outward.T), 1)[:, None]
    return detection.outline + distances[:, None, None] * outward


def outline_of_mark(mark: Mark, typical_length: float) -> Array:
    """The outline that a mark suggests: its own, the ellipse in its box, or a circle of typical size."""
    if mark.outline is not None:
        return evenly_spaced(mark.outline)
    turn = np.arange(OUTLINE_POINTS) * (math.tau / OUTLINE_POINTS)
    radii = np.maximum(mark.box or (typical_length, typical_length), 1) / 2
    return (np.column_stack([np.cos(turn), np.sin(turn)]) * radii + (mark.x, mark.y)).astype(np.float32)


def moved(detection: Detection, right: float, down: float) -> Detection:
    outline = detection.outline + np.array([right, down], np.float32)
    return replace(detection, x=detection.x + right, y=detection.y + down, outline=outline)
