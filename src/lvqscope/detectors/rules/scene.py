"""A frame made ready for segmentation: grey, small, evenly lit, and free of gain and polarity."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.names import Polarity
from lvqscope.core.outlines import widened
from lvqscope.core.pixels import blur, rescale, to_grey, values_at, without_hot_pixels
from lvqscope.detectors.rules.background import median_background

WORKING_LENGTH = 40
"""Frames are reduced until the typical object is this many pixels long. Outlines are finer than a pixel."""

BRIGHTEST_SIGNAL = 4.0
"""Fluorescence has next to no background, so its brightest objects set the unit, and get this value."""

_BLACK = 0.1
_CUT_SHARE = 0.25
_CUT_TIP_SHARE = 0.15
_ROOM = 0.39
"""In object lengths: how far from the border the centre of a whole object lies at least."""
_DIMMEST_LIGHT = 0.5
"""As a share of the frame's brightness. Evening out darker corners would only raise the noise."""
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
    colours: Image | None = field(default=None, kw_only=True)
    """The frame as it came, unless it is grey."""

    @cached_property
    def inverted(self) -> "Scene":
        """For objects of the other polarity."""
        return replace(self, signal=-self.signal)

    def cuts(self, detection: Detection) -> bool:
        """Whether a good part of the outline runs along the border of the visible field."""
        reach = math.ceil(max(detection.length, self.object_length)) + 1
        left, top = round(detection.x) - reach, round(detection.y) - reach
        around = self.visible[max(top, 0) : top + 2 * reach, max(left, 0) : left + 2 * reach]
        if np.count_nonzero(around) == (2 * reach) ** 2:  # most objects, at a fraction of the cost
            return False
        beyond = widened(detection, np.array([1.0]))
        share = np.mean(values_at(self.visible, beyond) == 0)
        # A cut across the tip of a head is short, but leaves the centre too close to the border.
        room = np.array([detection.x, detection.y]) + _ROOM * self.object_length * _AROUND
        return bool(share > (_CUT_SHARE if values_at(self.visible, room).all() else _CUT_TIP_SHARE))

    def to_frame(self, detection: Detection) -> Detection:
        return _zoomed(detection, 1 / self.zoom)

    def from_frame(self, detection: Detection) -> Detection:
        return _zoomed(detection, self.zoom)


def prepare_scene(image: Image, object_length: float, polarity: Polarity) -> Scene:
    zoom = min(1.0, WORKING_LENGTH / object_length)
    grey = rescale(without_hot_pixels(to_grey(image)), zoom)
    length = object_length * zoom
    rows, columns = grey.shape
    middle = grey[rows // 4 : rows - rows // 4, columns // 4 : columns - columns // 4]
    level = float(np.median(middle[::3, ::3]))
    # The range that objects can cover: a glint says nothing about dark ones.
    least, most, _, _ = cv2.minMaxLoc(grey)
    span = (level if polarity == "dark" else most) - least
    # On a dark field, black is background.
    black = grey < (_BLACK * level if level > _BLACK * span else -np.inf)
    visible = _visible_part(black.view(np.uint8), length)
    hidden = visible == 0
    grey[hidden] = level
    background = median_background(grey, length)
    brightness = max(abs(level), span / BRIGHTEST_SIGNAL) or 1.0
    # In place, since a fresh array of a frame's size costs as much as a step on it.
    signal = np.subtract(grey, background, out=grey)
    if polarity == "dark":
        # Absorbing objects lose contrast with the light that falls on them.
        signal /= np.negative(
            np.maximum(background, _DIMMEST_LIGHT * brightness, out=background), out=background
        )
    else:
        signal /= brightness
    signal[hidden] = 0
    colours = image if image.ndim == 3 else None
    return Scene(blur(signal, _SMOOTHING), visible, length, zoom, brightness, colours=colours)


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
    return replace(
        detection,
        x=(detection.x + 0.5) * zoom - 0.5,
        y=(detection.y + 0.5) * zoom - 0.5,
        length=detection.length * zoom,
        width=detection.width * zoom,
        outline=(detection.outline + 0.5) * np.float32(zoom) - 0.5,
    )
