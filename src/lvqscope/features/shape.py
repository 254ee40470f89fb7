"""Size and shape of an outline."""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array

_TINY = 1e-6


def shape_measures(outlines: Array) -> Array:
    """`catalogue.SHAPE_MEASURES` of each polygon. None depends on where it lies or which way it points."""
    points = (outlines - outlines.mean(axis=1, keepdims=True)).astype(np.float32)
    area, x, y, xx, xy, yy, perimeter, hull_area, hull_perimeter, box_area = np.array(
        [*map(_sizes, points)]
    ).T
    area, perimeter = np.maximum(area, _TINY), np.maximum(perimeter, _TINY)
    # The axes of the ellipse with the same second moments.
    middle, spread = (xx + yy) / 2, np.hypot((xx - yy) / 2, xy)
    length, width = 4 * np.sqrt(np.maximum([middle + spread, middle - spread] / area, _TINY))
    radii = np.hypot(points[..., 0].T - x / area, points[..., 1].T - y / area) + _TINY
    return np.column_stack(
        [
            *np.log([area, perimeter, length, width]),
            width / length,
            4 * math.pi * area / perimeter**2,
            area / np.maximum(hull_area, area),
            hull_perimeter / perimeter,
            area / np.maximum(box_area, area),
            area / (math.pi * radii.max(axis=0) ** 2),
            area / (math.pi * length * width / 4),
            radii.std(axis=0) / radii.mean(axis=0),
            radii.min(axis=0) / radii.max(axis=0),
        ]
    )


def _sizes(polygon: Array) -> tuple[float, ...]:
    moments, hull = cv2.moments(polygon), cv2.convexHull(polygon)
    return (
        *(moments[name] for name in ("m00", "m10", "m01", "mu20", "mu11", "mu02")),
        cv2.arcLength(polygon, closed=True),
        cv2.contourArea(hull),
        cv2.arcLength(hull, closed=True),
        math.prod(cv2.minAreaRect(hull)[1]),
    )
