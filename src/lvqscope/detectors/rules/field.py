"""The part of a frame that shows the slide, inside black bars or the microscope's field stop."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.names import Polarity

_STEP = 2
"""Every second pixel is looked at."""
_UNLIT = {"dark": 0.35, "bright": 0.1}
"""As a share of the slide's brightness. Stray light greys the stop of a bright field."""
_SLIDE_QUANTILE = {"dark": 0.8, "bright": 0.5}
_DARK_FIELD = 0.1
"""Where the slide has less than this share of the range of values, black is background."""
_LEAST_PART = 0.1
"""A lit part with a smaller share of the largest one's area is a scale bar or a reflection."""
_LEAST_HIDDEN = 2.0
"""In squares of an object's length. Less than this is a black object in a corner."""
_FRINGE = 0.15
"""In object lengths: the edge of a stop is blurred and coloured."""
_ANY_LENGTH = 0.05
"""As a share of the frame: it stands in for an object length that is not known yet."""
_WIDEST_MARGIN = 0.25


def lit_field(grey: Array, object_length: float, polarity: Polarity) -> Array:
    """uint8: 1 in the convex hull of what is lit, so that no black object passes for a stop."""
    sparse = grey[::_STEP, ::_STEP]
    level = np.quantile(sparse[::_STEP, ::_STEP], _SLIDE_QUANTILE[polarity])
    lit = (sparse > _UNLIT[polarity] * level).astype(np.uint8)
    dark_field = level < _DARK_FIELD * np.ptp(sparse)
    if dark_field or not lit.any() or lit[[0, 0, -1, -1], [0, -1, 0, -1]].all():
        return np.ones(grey.shape, np.uint8)
    parts, _ = cv2.findContours(lit, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    least_area = _LEAST_PART * max(map(cv2.contourArea, parts))
    hull = cv2.convexHull(np.concatenate([part for part in parts if cv2.contourArea(part) >= least_area]))
    field = cv2.fillPoly(np.zeros_like(lit), [hull], 1)
    fringe = 2 * round(_FRINGE * object_length / _STEP) + 1
    inner = cv2.erode(field, np.ones((fringe, fringe), np.uint8))
    if (
        np.count_nonzero(field == 0) * _STEP**2 < _LEAST_HIDDEN * object_length**2
        or not inner[::2, ::2].any()
    ):
        return np.ones(grey.shape, np.uint8)
    return inner.repeat(_STEP, axis=0).repeat(_STEP, axis=1)[: grey.shape[0], : grey.shape[1]]


def inside_field(grey: Array) -> Array:
    """The largest part of the lit field that has the shape and the middle of the field's bounding box."""
    lit = lit_field(grey, _ANY_LENGTH * min(grey.shape), "dark")
    left, top, columns, rows = cv2.boundingRect(lit)
    for margin in np.linspace(0, _WIDEST_MARGIN, 11):
        down, right = round(margin * rows), round(margin * columns)
        box = slice(top + down, top + rows - down), slice(left + right, left + columns - right)
        if lit[box].all() and lit[box].size:
            return grey[box]
    return grey
