"""How far an outlined head stands out. It is measured for every candidate, hence the compiled loop."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.jit import kernel
from lvqscope.detectors.rules.tracing import value_at

_MIDDLE, _INSIDE, _OUTSIDE = 0.5, 0.75, 1.25  # In radii of the outline.
_WEAK_PART = round(0.15 * OUTLINE_POINTS)


def contrast_of(signal: Array, head: Detection) -> float:
    """The mean signal halfway between the centre and the outline."""
    return _ring(signal, head.outline, head.x, head.y, _MIDDLE, np.empty(OUTLINE_POINTS))


def weakest_edge(signal: Array, head: Detection) -> float:
    """The fall of the signal across the weakest part of the outline. A piece of something larger has none."""
    falls, outside = np.empty(OUTLINE_POINTS), np.empty(OUTLINE_POINTS)
    _ring(signal, head.outline, head.x, head.y, _INSIDE, falls)
    _ring(signal, head.outline, head.x, head.y, _OUTSIDE, outside)
    falls -= outside
    falls.sort()
    return float(falls[_WEAK_PART])


@kernel
def _ring(signal: Array, outline: Array, x: float, y: float, radius: float, values: Array) -> float:
    """Fill in the values round the ring, and return their mean."""
    mean = 0.0
    for point in range(len(outline)):
        values[point] = value_at(
            signal, x + radius * (outline[point, 0] - x), y + radius * (outline[point, 1] - y)
        )
        mean += values[point] / len(outline)
    return mean
