"""Small steps on the pixels of a frame."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image


def to_grey(image: Image) -> Array:
    """The luma of an RGB image, which is also what cameras and editors save as grey."""
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def without_hot_pixels(grey: Array) -> Array:
    """Limit single and saturated pixels to the range of the rest, which in a dim 16-bit frame they dwarf."""
    smooth = cv2.medianBlur(grey, 3)
    low, highest, _, _ = cv2.minMaxLoc(smooth)
    _, unsaturated, _, _ = cv2.minMaxLoc(smooth, (smooth < highest).view(np.uint8))
    return np.clip(grey, low, unsaturated if low < unsaturated < highest else highest, out=smooth)


def rescale(image: Array, zoom: float) -> Array:
    """Resize by exactly `zoom` on both axes, so that one factor maps positions back."""
    zoom = max(zoom, 1 / min(image.shape[:2]))  # a frame far smaller than one object keeps a pixel
    return cv2.resize(
        image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    )


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REFLECT)


def values_at(image: Array, points: Array) -> Array:
    """Interpolate at positions whose last axis holds x and y; beyond the border lies background."""
    x, y = points.reshape(-1, 1, 2).T.astype(np.float32)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR).reshape(points.shape[:-1])
