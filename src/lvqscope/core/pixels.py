"""Small steps on the pixels of a frame."""

import math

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
    image, zoom = halved_towards(image, zoom)
    return cv2.resize(
        image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    )


def halved_towards(image: Array, zoom: float) -> tuple[Array, float]:
    """Halve as often as `zoom` allows, and return the zoom left. Other factors take 20 times as long."""
    while zoom < 0.5:
        image, zoom = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * zoom
    return image, zoom


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REFLECT)


def wide_blur(image: Array, sigma: float) -> Array:
    """Nearly `blur`, in a third of the time, for a `sigma` of four pixels or more."""
    # Halving and doubling each add a variance of one.
    return cv2.pyrUp(blur(cv2.pyrDown(image), math.sqrt(sigma**2 - 2) / 2), dstsize=image.shape[1::-1])


def disc(radius: float) -> Array:
    """For erosion and dilation. The radius is rounded to whole pixels."""
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)


def values_at(image: Array, points: Array, border: int = cv2.BORDER_CONSTANT) -> Array:
    """Interpolate at positions whose last axis holds x and y. By default, zeros lie beyond the border."""
    x, y = np.ascontiguousarray(points.reshape(-1, points.shape[-2], 2).transpose(2, 0, 1), np.float32)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=border).reshape(points.shape[:-1])
