"""One object as the components see it. What several of them need is computed once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import mask_of_outline
from lvqscope.core.windows import aligned_outline, aligned_window, thinned_square

SQUARE = 96
"""The side, in pixels, of the window that every object is scaled to fit."""

GRID = (36, 60)
_GRID_SPAN = 1.8  # in typical object lengths
# As shares of the greatest depth. In a disk, the three zones have about the same area.
_RIM_DEPTH, _MIDDLE_DEPTH = 0.17, 0.42


def standardised(values: Array, mask: Array | None = None) -> Array:
    """Zero mean and unit variance within `mask`; all zeros if the values differ only by rounding."""
    mean, deviation = map(np.ndarray.item, cv2.meanStdDev(values, mask=mask))
    flat = deviation <= 1e-5 * cv2.norm(values, cv2.NORM_INF)
    return (values - mean) * (0.0 if flat else 1 / deviation)


@dataclass(frozen=True)
class ObjectView:
    image: Image
    grey_image: Image
    """The same in grey. A window of it costs a third as much."""
    detection: Detection
    object_length: float
    """Of the data set's typical object, in pixels."""

    def grey_window(self, shape: tuple[int, int], span: tuple[float, float]) -> Image:
        return aligned_window(self.grey_image, self.detection, shape, span)

    def thinned_square(self, step: int) -> Image:
        """Every `step`th row and column of the square, in colour."""
        if self.image.ndim == 2:
            return self.grey[::step, ::step]
        return thinned_square(self.image, self.detection, SQUARE, self.square_span, step)

    @cached_property
    def outline(self) -> Array:
        """In image pixels from the centre, with the front towards +x."""
        return aligned_outline(self.detection)

    @cached_property
    def square_span(self) -> float:
        """The image pixels that the square covers: the object's enclosing circle and a little more."""
        return 2.2 * max(float(np.hypot(*self.outline.T).max()), 1.0)

    def in_square(self, points: Array) -> Array:
        """Where points, given as the outline is, lie in the square."""
        return points * (SQUARE / self.square_span) + (SQUARE - 1) / 2

    @cached_property
    def grey(self) -> Image:
        """The square in grey."""
        return self.grey_window((SQUARE, SQUARE), (self.square_span, self.square_span))

    @cached_property
    def standard_grey(self) -> Image:
        """With zero mean and unit variance in the object."""
        return standardised(self.grey, self.mask)

    @cached_property
    def grid(self) -> Image:
        """The object and its neck at the data set's own scale, with zero mean and unit variance."""
        length = _GRID_SPAN * self.object_length
        return standardised(self.grey_window(GRID, (length * GRID[0] / GRID[1], length)))

    @cached_property
    def mask(self) -> Array:
        """uint8: 1 where the square shows the object."""
        return mask_of_outline(self.in_square(self.outline), (SQUARE, SQUARE))

    @cached_property
    def depth(self) -> Array:
        """The distance of each pixel of the square from the outline, negative outside."""
        inside, outside = (cv2.distanceTransform(side, cv2.DIST_L2, 5) for side in (self.mask, 1 - self.mask))
        return inside - outside

    @cached_property
    def zones(self) -> Array:
        """uint8: 0 outside the object, then 1, 2 and 3 for `catalogue.ZONES`."""
        deepest = max(float(self.depth.max()), 1.0)
        return self.mask + (self.depth > _RIM_DEPTH * deepest) + (self.depth > _MIDDLE_DEPTH * deepest)


Views: TypeAlias = Sequence[ObjectView]
