"""Positions and directions as complex numbers, x + iy, in which the grains' outlines are worked out."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array

_GRAINS_AT_ONCE = 512


def to_complex(xy: Array) -> Array:
    return np.ascontiguousarray(xy, np.float32).view(np.complex64)[..., 0]


def to_xy(points: Array) -> Array:
    return np.ascontiguousarray(points, np.complex64)[..., None].view(np.float32)


def sampled(image: Array, points: Array) -> Array:
    """The image at `points`, whose first axis runs over grains. Beyond the border lies 0."""
    x, y = (part.astype(np.float32).reshape(len(points), -1) for part in (points.real, points.imag))
    return cv2.remap(image, x, y, cv2.INTER_LINEAR).reshape(points.shape + image.shape[2:])


def radii_of(outlines: Array) -> Array:
    return np.abs(outlines - outlines.mean(axis=1, keepdims=True)).mean(axis=1)


def batches(count: int) -> list[slice]:
    """Grains are worked on a few hundred at a time, which bounds the memory."""
    return [slice(start, start + _GRAINS_AT_ONCE) for start in range(0, count, _GRAINS_AT_ONCE)]
