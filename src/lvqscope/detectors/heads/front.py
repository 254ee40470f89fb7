"""Which way a head points, in frames and in crops alike."""

import cmath
import math
from dataclasses import replace

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import axes
from lvqscope.detectors.heads.tails import Tails
from lvqscope.detectors.rules.front import density_backwards, turned_unless

ROUND = 1.12
"""A head whose length over width is less has no axis to speak of."""

# A typical taper counts about a third as much as a plain tail, and a stained nucleus as much.
_DENSITY_WEIGHT = 2.0
_TAPER_WEIGHT = 8.0


def face_head(
    signal: Array, head: Detection, tails: Tails, dense_back: float = 1.0, hooked: bool = False
) -> Detection:
    """Point a head forwards. Its tail, its denser half and its narrower end each vote for the back.

    `dense_back`, from 1 to -1, weighs the second vote. If heads are `hooked`, the narrow end is the front.
    """
    density_weight = _DENSITY_WEIGHT * dense_back
    density = density_weight * density_backwards(signal, head)
    if head.length < ROUND * head.width:
        sideways = density_weight * density_backwards(signal, replace(head, angle=head.angle + 90))
        front = complex(density, sideways) - tails.bearing
        return replace(head, angle=(head.angle + math.degrees(cmath.phase(front))) % 360)
    along = (head.outline - np.array([head.x, head.y])) @ axes(head.angle)[0]
    taper = _TAPER_WEIGHT * (along.max() + along.min()) / (2 * head.length)
    return turned_unless(tails.backwards + density + (taper if hooked else -taper) >= 0, head)
