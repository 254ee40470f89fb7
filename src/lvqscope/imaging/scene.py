"""A frame made ready for segmentation: grey, small, evenly lit, and free of gain and polarity."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.objects import Detection
from lvqscope.imaging.outlines import measure
from lvqscope.names import Polarity

WORKING_LENGTH = 40
"""Frames are reduced until the typical object is this many pixels long. Outlines are finer than a pixel."""

_BLACK = 0.1
_FAINTEST_NOISE = 1e-3


@dataclass(frozen=True)
class Scene:
    signal: Array
    """Objects are positive, the background is zero, and the unit is the frame's brightness."""
    visible: Array
    """False where a black bar or the microscope's field stop hides the slide."""
    object_length: float
    """In pixels of `signal`."""
    zoom: float
    """Pixels of `signal` for each pixel of the frame."""

    def to_frame(self, detection: Detection) -> Detection:
        return _zoomed(detection, 1 / self.zoom)

    def from_frame(self, detection: Detection) -> Detection:
        return _zoomed(detection, self.zoom)


def to_grey(image: Image) -> Array:
    """The luma of an RGB image, which is also what cameras and editors save as grey."""
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def without_hot_pixels(grey: Array) -> Array:
    """Limit single pixels to the range of the rest: in a dim 16-bit frame, one outweighs any object."""
    low, high, _, _ = cv2.minMaxLoc(cv2.medianBlur(grey, 3))
    return np.clip(grey, low, high)


def rescale(image: Array, zoom: float) -> Array:
    """Resize by exactly `zoom` on both axes, so that one factor maps positions back."""
    return cv2.resize(
        image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    )


def prepare_scene(image: Image, object_length: float, polarity: Polarity, widest: float = 1.0) -> Scene:
    """Flatten a frame whose objects are up to `widest` times `object_length` across."""
    zoom = min(1.0, max(WORKING_LENGTH / object_length, 1 / min(image.shape[:2])))
    grey = rescale(without_hot_pixels(to_grey(image)), zoom)
    length = object_length * zoom
    rows, columns = grey.shape
    level = float(
        np.median(grey[rows // 4 : rows - rows // 4 : 3, columns // 4 : columns - columns // 4 : 3])
    )
    visible = _visible_part(grey, level, length * widest)
    background = _background(np.where(visible, grey, np.float32(level)), length * widest)
    # Fluorescence has next to no background, so its brightest objects set the unit.
    brightness = max(abs(level), 0.25 * float(np.ptp(grey))) or 1.0
    if polarity == "dark":
        # Absorbing objects lose contrast with the light that falls on them.
        signal = (background - grey) / np.maximum(background, 0.5 * brightness)
    else:
        signal = (grey - background) / brightness
    return Scene(signal * visible, visible, length, zoom)


def noise_of(response: Array, visible: Array) -> float:
    """The standard deviation of a filter's response on the background, judged from its quietest half."""
    quiet = np.abs(response[::2, ::2][visible[::2, ::2]])
    return max(1.4826 * float(np.median(quiet)) if quiet.size else 0.0, _FAINTEST_NOISE)


def _visible_part(grey: Array, level: float, length: float) -> Array:
    black = (grey < _BLACK * level).astype(np.uint8)
    if not (black[[0, -1]].any() or black[:, [0, -1]].any()):
        return np.ones(grey.shape, bool)
    _, pieces, boxes, _ = cv2.connectedComponentsWithStats(black)
    hides = np.zeros(len(boxes), np.uint8)
    hides[pieces[[0, -1]]] = hides[pieces[:, [0, -1]]] = 1
    hides[boxes[:, 2:4].max(axis=1) < min(2 * length, *grey.shape)] = hides[0] = 0
    return cv2.dilate(hides[pieces], np.ones((5, 5), np.uint8)) == 0


def _background(grey: Array, length: float) -> Array:
    """A median over about four object lengths, taken in two steps on ever smaller copies."""
    rows, columns = grey.shape
    for cell in (0.4 * length, 0.8 * length):
        size = max(1, round(columns / cell)), max(1, round(rows / cell))
        grey = cv2.medianBlur(cv2.resize(grey, size, interpolation=cv2.INTER_AREA), 5)
    return cv2.resize(grey, (columns, rows), interpolation=cv2.INTER_LINEAR)


def _zoomed(detection: Detection, zoom: float) -> Detection:
    outline = (detection.outline + 0.5) * np.float32(zoom) - 0.5
    return replace(measure(outline), angle=detection.angle, reason=detection.reason)
