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
    return float(_ring(signal, head.outline, head.x, head.y, _MIDDLE).sum()) / OUTLINE_POINTS


def weakest_edge(signal: Array, head: Detection) -> float:
    """The fall of the signal across the weakest part of the outline. A piece of something larger has none."""
    inside, outside = (_ring(signal, head.outline, head.x, head.y, radius) for radius in (_INSIDE, _OUTSIDE))
    return float(np.sort(inside - outside)[_WEAK_PART])


@kernel
def _ring(signal: Array, outline: Array, x: float, y: float, radius: float) -> Array:
    values = np.empty(len(outline))
    for point in range(len(outline)):
        values[point] = value_at(
            signal, x + radius * (outline[point, 0] - x), y + radius * (outline[point, 1] - y)
        )
    return values
