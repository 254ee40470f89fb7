"""Size and shape of an outline."""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array

_TINY = 1e-6


def shape_measures(outline: Array) -> Array:
    """`catalogue.SHAPE_MEASURES` of a polygon. None depends on where it lies or which way it points."""
    points = (outline - outline.mean(axis=0)).astype(np.float32)
    moments = cv2.moments(points)
    area = max(moments["m00"], _TINY)
    perimeter = max(cv2.arcLength(points, closed=True), _TINY)
    hull = cv2.convexHull(points)

    # The axes of the ellipse with the same second moments.
    middle = (moments["mu20"] + moments["mu02"]) / 2
    spread = math.hypot((moments["mu20"] - moments["mu02"]) / 2, moments["mu11"])
    length = 4 * math.sqrt(max((middle + spread) / area, _TINY))
    width = 4 * math.sqrt(max((middle - spread) / area, _TINY))

    radii = np.hypot(points[:, 0] - moments["m10"] / area, points[:, 1] - moments["m01"] / area) + _TINY
    return np.array(
        [
            math.log(area),
            math.log(perimeter),
            math.log(length),
            math.log(width),
            width / length,
            4 * math.pi * area / perimeter**2,
            area / max(cv2.contourArea(hull), area),
            cv2.arcLength(hull, closed=True) / perimeter,
            area / max(math.prod(cv2.minAreaRect(hull)[1]), area),
            area / (math.pi * radii.max() ** 2),
            area / (math.pi * length * width / 4),
            radii.std() / radii.mean(),
            radii.min() / radii.max(),
        ]
    )
