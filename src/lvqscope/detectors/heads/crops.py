"""The sperm head in a crop, among tails and neighbours, stained or in blurred relief."""

from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import axes
from lvqscope.core.pixels import rescale, to_grey, values_at
from lvqscope.detectors.heads.colour import chroma_of_crop
from lvqscope.detectors.heads.front import face_head
from lvqscope.detectors.heads.hooks import mostly_hooked, with_hook
from lvqscope.detectors.heads.tails import find_necks
from lvqscope.detectors.interface import Examples
from lvqscope.detectors.rules.crop_outline import off_centre, retrace, upright_ellipse
from lvqscope.detectors.rules.crops import CropRules

_WORKING_LENGTH = 36
_BLUR, _SPOT_SIZE, _SPOT_REACH, _FIRST_CIRCLE = 0.03, 0.18, 0.25, 0.8  # In head lengths.
_SLIDE_BEYOND = 0.8
"""Where `off_centre` is greater, the crop mostly shows the slide."""
_CENTRE_BIAS = 2.0
_CHROMA_LEAD = 1.5
"""The chroma is used if it shows the head this many times as well as the luma, which is sharper."""
_SATURATION = 0.4
_OPPOSITE_EDGE_WEIGHT = 0.5
_AREA_WEIGHT, _AREA_LEVEL = 4.0, 0.3
_SEARCHES = ((np.linspace(0.2, 2.2, 48), 6.0), *2 * [(np.linspace(0.5, 1.7, 48), 10.0)])
"""Radii and stiffness: one wide search from a circle, then two from the ellipse found so far."""


@dataclass(frozen=True)
class HeadCrops(CropRules):
    hooked: bool = False
    """Whether heads end in a hook, as most rodents' do."""

    LENGTH_ROUNDS: ClassVar[int] = 3

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        rules = super().fit(examples)
        return replace(rules, hooked=mostly_hooked(rules._traced(crop.pixels) for crop in examples.frames()))

    def locate(self, crop: Image) -> Detection:
        signal, head = self._traced(crop)
        if self.hooked:
            head = with_hook(signal, head) or head
        zoom = self._zoom(crop)
        necks = find_necks(signal, head, self.object_length * zoom)
        angle = face_head(np.abs(signal), head, necks, hooked=self.hooked).angle
        outline = (head.outline + 0.5) / np.float32(zoom) - 0.5
        along, across = np.ptp(outline @ axes(angle).T, axis=0).tolist()
        x, y = ((place + 0.5) / zoom - 0.5 for place in (head.x, head.y))
        return Detection(x, y, along, across, angle, outline)

    def _zoom(self, crop: Image) -> float:
        return max(min(1.0, _WORKING_LENGTH / self.object_length), 2 / min(crop.shape[:2]))

    def _traced(self, crop: Image) -> tuple[Array, Detection]:
        """A small signal, in which the head reaches 1 (or -1 at the other polarity), and the head in it."""
        zoom = self._zoom(crop)
        length = self.object_length * zoom
        small = cv2.GaussianBlur(rescale(crop, zoom), (0, 0), _BLUR * length)
        slide = off_centre(small.shape) > _SLIDE_BEYOND
        grey = to_grey(small)
        signal = (grey - np.median(grey[slide])) * (-1 if self.polarity == "dark" else 1)
        strength, x, y = _strongest_spot(signal, length)
        if small.ndim == 3:
            chroma = chroma_of_crop(small, np.median(small[slide], axis=0))
            if (spot := _strongest_spot(chroma, length))[0] > _CHROMA_LEAD * strength:
                signal, (_, x, y) = chroma, spot
        reach = int(_SPOT_REACH * length)
        signal /= (
            np.abs(signal[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]).max() or 1
        )

        # Saturation makes the pale acrosome's edge count for more than the nucleus's edge within the head.
        saturated = np.tanh(signal / _SATURATION)
        head = upright_ellipse(x, y, _FIRST_CIRCLE * length, _FIRST_CIRCLE * length)
        for radii, stiffness in _SEARCHES:
            head = retrace(head, radii, partial(_gains, saturated, radii), stiffness)
        return signal, head


def _strongest_spot(signal: Array, length: float) -> tuple[float, int, int]:
    """Its strength, x and y. The preference for the middle also decides in a blank crop."""
    spots = cv2.GaussianBlur(np.abs(signal), (0, 0), _SPOT_SIZE * length)
    _, strength, _, (x, y) = cv2.minMaxLoc(
        (spots + 1e-30) * np.exp(-_CENTRE_BIAS * off_centre(signal.shape) ** 2)
    )
    return strength, x, y


def _gains(signal: Array, radii: Array, points: Array) -> Array:
    """A good edge has the signal falling there, contrast within it, and about the expected size."""
    profiles = values_at(signal, points)
    step = radii[1] - radii[0]
    fall = -np.gradient(profiles, step, axis=1)
    # Out of focus or lit from the side, a head or half of it has the opposite polarity.
    edge = np.maximum(fall, -_OPPOSITE_EDGE_WEIGHT * fall * (profiles < 0))
    area = step * np.cumsum(np.abs(profiles) - _AREA_LEVEL, axis=1)
    return edge + _AREA_WEIGHT * area - np.log(radii) ** 2
