"""A frame made ready for segmentation: grey, small, evenly lit, and free of gain and polarity."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.background import median_background, trend_background
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import measure, widened

WORKING_LENGTH = 40
"""Frames are reduced until the typical object is this many pixels long. Outlines are finer than a pixel."""

_WIDEST = {"sperm": 1.0, "pollen": 2.5}
"""The widest black object that must not pass for a border, in typical lengths."""
_BLACK = 0.1
_CUT_SHARE = 0.25
_AROUND = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_SMOOTHING = 0.75
"""In pixels: enough to remove the comb that interlaced video leaves on moving cells."""


@dataclass(frozen=True)
class Scene:
    signal: Array
    """Objects are positive, the background is zero, and the unit is the frame's brightness."""
    visible: Array
    """uint8: 0 where a black bar or the microscope's field stop hides the slide."""
    object_length: float
    """In pixels of `signal`."""
    zoom: float
    """Pixels of `signal` for each pixel of the frame."""
    brightness: float
    """The unit of `signal`, in the frame's own values."""

    def cuts(self, detection: Detection) -> bool:
        """Whether a good part of the outline runs along the border of the visible field."""
        beyond = widened(detection, np.array([1.0]))
        share = np.mean(values_at(self.visible, beyond) == 0)
        # A cut across the tip of a head is short, but leaves the centre too close to the border.
        room = np.array([detection.x, detection.y]) + 0.39 * self.object_length * _AROUND
        return bool(share > (_CUT_SHARE if values_at(self.visible, room).all() else 0.15))

    def to_frame(self, detection: Detection) -> Detection:
        return _zoomed(detection, 1 / self.zoom)

    def from_frame(self, detection: Detection) -> Detection:
        return _zoomed(detection, self.zoom)


def to_grey(image: Image) -> Array:
    """The luma of an RGB image, which is also what cameras and editors save as grey."""
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def without_hot_pixels(grey: Array) -> Array:
    """Limit single and saturated pixels to the range of the rest, which in a dim 16-bit frame they dwarf."""
    smooth = cv2.medianBlur(grey, 3)
    low, highest, _, _ = cv2.minMaxLoc(smooth)
    _, unsaturated, _, _ = cv2.minMaxLoc(smooth, (smooth < highest).view(np.uint8))
    return np.clip(grey, low, unsaturated if low < unsaturated < highest else highest)


def rescale(image: Array, zoom: float) -> Array:
    """Resize by exactly `zoom` on both axes, so that one factor maps positions back."""
    zoom = max(zoom, 1 / min(image.shape[:2]))  # a frame far smaller than one object keeps a pixel
    return cv2.resize(
        image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    )


def prepare_scene(image: Image, calibration: Calibration) -> Scene:
    zoom = min(1.0, WORKING_LENGTH / calibration.object_length)
    grey = rescale(without_hot_pixels(to_grey(image)), zoom)
    length = calibration.object_length * zoom
    rows, columns = grey.shape
    middle = grey[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4]
    level = float(np.median(middle[::3, ::3]))
    # The range that objects can cover: a glint says nothing about dark ones.
    span = (level if calibration.polarity == "dark" else float(grey.max())) - float(grey.min())
    # On a dark field, black is background.
    black = grey < (_BLACK * level if level > _BLACK * span else -np.inf)
    visible = _visible_part(black.astype(np.uint8), _WIDEST[calibration.preset] * length)
    filled = np.where(visible, grey, np.float32(level))
    if calibration.preset == "sperm":
        background = median_background(filled, length)
    else:
        background = trend_background(filled, length, -1 if calibration.polarity == "dark" else 1)
    # Fluorescence has next to no background, so its brightest objects set the unit.
    brightness = max(abs(level), 0.25 * span) or 1.0
    if calibration.polarity == "dark":
        # Absorbing objects lose contrast with the light that falls on them.
        signal = (background - grey) / np.maximum(background, 0.5 * brightness)
    else:
        signal = (grey - background) / brightness
    return Scene(blur(signal * visible, _SMOOTHING), visible, length, zoom, brightness)


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REFLECT)


def values_at(image: Array, points: Array) -> Array:
    """Interpolate at positions whose last axis holds x and y; beyond the border lies background."""
    x, y = points.reshape(-1, 1, 2).T.astype(np.float32)
    return cv2.remap(image, x, y, cv2.INTER_LINEAR).reshape(points.shape[:-1])


def _visible_part(black: Array, length: float) -> Array:
    """All but the black areas that touch the border and are too long to be objects."""
    if not (black[[0, -1]].any() or black[:, [0, -1]].any()):
        return np.ones_like(black)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(black)
    pieces = np.asarray(labels, np.int32)
    hides = np.zeros(len(boxes), np.uint8)
    hides[pieces[[0, -1]]] = hides[pieces[:, [0, -1]]] = 1
    hides[boxes[:, 2:4].max(axis=1) < min(2 * length, *black.shape)] = hides[0] = 0
    return 1 - cv2.dilate(hides[pieces], np.ones((3, 3), np.uint8))


def _zoomed(detection: Detection, zoom: float) -> Detection:
    outline = (detection.outline + 0.5) * np.float32(zoom) - 0.5
    return replace(measure(outline), angle=detection.angle, reason=detection.reason)
