"""One object as the components see it. What several of them need is computed once."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.windows import aligned_outline, aligned_window

SQUARE = 96
"""The side, in pixels, of the window that every object is scaled to fit."""

_SUBPIXEL_BITS = 4


def to_grey(image: Image) -> Image:
    return cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) if image.ndim == 3 else image


def standardised(values: Array) -> Array:
    """Zero mean and unit variance; all zeros if the values differ only by rounding."""
    mean, deviation = (value.item() for value in cv2.meanStdDev(values))
    return (values - mean) * (1 / deviation if deviation > 1e-5 * abs(mean) else 0.0)


@dataclass(frozen=True)
class ObjectView:
    image: Image
    detection: Detection
    calibration: Calibration

    def window(self, shape: tuple[int, int], span: tuple[float, float]) -> Image:
        return aligned_window(self.image, self.detection, shape, span)

    @cached_property
    def outline(self) -> Array:
        """In image pixels from the centre, with the front towards +x."""
        return aligned_outline(self.detection)

    @cached_property
    def square_span(self) -> float:
        """The image pixels that the square covers: the object's enclosing circle and a little more."""
        return 2.2 * max(float(np.hypot(*self.outline.T).max()), 1.0)

    @cached_property
    def square(self) -> Image:
        return self.window((SQUARE, SQUARE), (self.square_span, self.square_span))

    @cached_property
    def grey(self) -> Image:
        """The square in grey."""
        return to_grey(self.square)

    @cached_property
    def mask(self) -> Array:
        """uint8: 1 where the square shows the object."""
        corners = self.outline * (SQUARE / self.square_span) + (SQUARE - 1) / 2
        fixed_point = np.rint(corners * 2**_SUBPIXEL_BITS).astype(np.int32)
        return cv2.fillPoly(np.zeros((SQUARE, SQUARE), np.uint8), [fixed_point], 1, shift=_SUBPIXEL_BITS)
