"""The sperm head in a crop, among tails and neighbours, stained or in blurred relief."""

import math
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.names import Polarity
from lvqscope.core.outlines import axes
from lvqscope.core.pixels import rescale, to_grey, values_at
from lvqscope.detectors.rules.crop_outline import off_centre, retrace, upright_ellipse
from lvqscope.detectors.rules.crops import CropRules

_WORKING_LENGTH = 36
_BLUR, _SPOT_SIZE = 0.03, 0.18  # In head lengths.
_SATURATION = 0.4
_OPPOSITE_EDGE_WEIGHT = 0.5
_AREA_WEIGHT, _AREA_LEVEL = 4.0, 0.3
_SEARCHES = ((np.linspace(0.2, 2.2, 48), 6.0), *2 * [(np.linspace(0.5, 1.7, 48), 10.0)])
"""Radii and stiffness: one wide search from a circle, then two from the ellipse found so far."""
_DENSE_END_WEIGHT, _LONG_AXIS_WEIGHT = 7.0, 50.0


@dataclass(frozen=True)
class HeadCrops(CropRules):
    LENGTH_ROUNDS: ClassVar[int] = 3

    def locate(self, crop: Image) -> Detection:
        return locate_head(crop, self.object_length, self.polarity)


def locate_head(image: Image, object_length: float, polarity: Polarity) -> Detection:
    zoom = max(min(1.0, _WORKING_LENGTH / object_length), 2 / min(image.shape[:2]))
    length = object_length * zoom
    grey = cv2.GaussianBlur(rescale(to_grey(image), zoom), (0, 0), _BLUR * length)
    distance = off_centre(grey.shape)
    signal = (grey - np.median(grey[distance > 0.8])) * (-1 if polarity == "dark" else 1)

    # The strongest head-sized spot, with a preference for the middle that also decides in a blank crop.
    spots = cv2.GaussianBlur(np.abs(signal), (0, 0), _SPOT_SIZE * length)
    x, y = cv2.minMaxLoc((spots + 1e-30) * np.exp(-2 * distance**2))[3]
    reach = int(0.25 * length)
    signal /= np.abs(signal[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]).max() or 1

    # Saturation makes the pale acrosome's edge count for more than the nucleus's edge within the head.
    saturated = np.tanh(signal / _SATURATION)
    head = upright_ellipse(x, y, 0.8 * length, 0.8 * length)
    for radii, stiffness in _SEARCHES:
        head = retrace(head, radii, partial(_gains, saturated, radii), stiffness)

    angle = _heading(signal, head, length)
    outline = (head.outline + 0.5) / np.float32(zoom) - 0.5
    along, across = np.ptp(outline @ axes(angle).T, axis=0).tolist()
    return Detection((head.x + 0.5) / zoom - 0.5, (head.y + 0.5) / zoom - 0.5, along, across, angle, outline)


def _gains(signal: Array, radii: Array, points: Array) -> Array:
    """A good edge has the signal falling there, contrast within it, and about the expected size."""
    profiles = values_at(signal, points)
    step = radii[1] - radii[0]
    fall = -np.gradient(profiles, step, axis=1)
    # Out of focus or lit from the side, a head or half of it has the opposite polarity.
    edge = np.maximum(fall, -_OPPOSITE_EDGE_WEIGHT * fall * (profiles < 0))
    area = step * np.cumsum(np.abs(profiles) - _AREA_LEVEL, axis=1)
    return edge + _AREA_WEIGHT * area - np.log(radii) ** 2


def _heading(signal: Array, head: Detection, length: float) -> float:
    """Away from the tail and the dense end: along the long axis, unless the head is too round to have one."""
    centre = np.array([head.x, head.y])
    spokes = head.outline - centre
    reach = np.hypot(*spokes.T)[:, None]
    bearings = (spokes / reach) @ np.array([1, -1j])

    inside = np.linspace(0.3, 0.9, 6)[:, None]
    density = np.abs(values_at(signal, centre + spokes[:, None] * inside)).mean(axis=1)
    outside = 1 + np.linspace(0.08, 0.35, 6) * length / reach
    around = values_at(signal, centre + spokes[:, None] * outside[..., None]).mean(axis=1)
    # A tail is a narrow line, dark or bright. The fourth power lets the clearest one decide.
    lines = (around - (np.roll(around, 3) + np.roll(around, -3)) / 2) ** 4
    rear = lines @ bearings / (lines.sum() + 1e-5)
    rear += _DENSE_END_WEIGHT * density @ bearings / (density.sum() or 1)

    turns = np.radians(np.arange(0, 360, 0.25))
    along_axis = _LONG_AXIS_WEIGHT * max(1 - head.width / head.length, 0) ** 2 * np.cos(2 * turns)
    backwards = (rear * np.exp(-1j * (turns + math.radians(head.angle)))).real
    return (head.angle + math.degrees(turns[np.argmax(along_axis - backwards)])) % 360
