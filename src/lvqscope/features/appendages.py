"""Lines that lead away from the object: a pollen tube, a tail, or the fibre that it is a piece of."""

import numpy as np

from lvqscope.core.arrays import Array, median
from lvqscope.core.detection import OUTLINE_POINTS
from lvqscope.core.jit import kernel
from lvqscope.core.pixels import blur, values_at
from lvqscope.features.catalogue import APPENDAGE_PERCENTILES, APPENDAGE_REACHES
from lvqscope.features.view import ObjectView, Views

_SIDE = 80
# Loops, in sizes of the outline.
_INSIDE, _OUTSIDE = (0.3, 0.6, 0.9), (1.1, 1.25, 1.4, 1.55, 1.7, 1.9, 2.1, 2.3)
_SIZES = np.array(_INSIDE + _OUTSIDE)[:, None, None]
_REACHES = np.searchsorted(_OUTSIDE, np.divide(APPENDAGE_REACHES, 100))
_SWERVE = 2  # points of a loop: a line's half width, and how far it may bend from one loop to the next
_RANKS = np.array([25, *APPENDAGE_PERCENTILES]) * (OUTLINE_POINTS - 1) // 100
_FAINTEST = 0.03


def appendages(views: Views) -> Array:
    """For each reach, the contrast of the clearest lines that run unbroken from the outline so far.

    It is in units of the object's own contrast, and less what most directions show, so that the lamp and the
    slide's noise cancel.
    """
    loops = np.array([*map(_loops, views)])
    inside, outside = loops[:, : len(_INSIDE)], loops[:, len(_INSIDE) :]
    background = median(outside[:, len(_OUTSIDE) // 2 :].reshape(len(views), 1, 1, -1))
    contrast = np.sqrt(np.square(inside - background).mean(axis=(1, 2)))
    contrast = np.maximum(contrast, 1e-3 * np.abs(loops).max(axis=(1, 2)) + 1e-30)
    ranked = np.sort([_lines(each, np.empty_like(each))[_REACHES] for each in outside])
    clarity = (ranked[..., _RANKS[1:]] - ranked[..., _RANKS[:1]]).reshape(len(views), -1)
    return np.log(clarity / contrast[:, None] + _FAINTEST)


def _loops(view: ObjectView) -> Array:
    span = 1.3 * max(view.detection.length + view.detection.width, 1)
    grey = blur(view.grey_window((_SIDE, _SIDE), (span, span)), 0.7)
    return values_at(grey, np.clip(view.outline * _SIZES * (_SIDE / span) + (_SIDE - 1) / 2, 0, _SIDE - 1))


@kernel
def _lines(loops: Array, lines: Array) -> Array:
    """At each point, the clearest line that ends there. A line is as clear as its faintest part."""
    count = loops.shape[1]
    for loop in range(len(loops)):
        values = loops[loop]
        for point in range(count):
            clarity = abs(2 * values[point] - values[point - _SWERVE] - values[point + _SWERVE - count])
            if loop:
                before = 0.0
                for other in range(point - _SWERVE, point + _SWERVE + 1):
                    before = max(before, lines[loop - 1, other % count])
                clarity = min(clarity, before)
            lines[loop, point] = clarity
    return lines
