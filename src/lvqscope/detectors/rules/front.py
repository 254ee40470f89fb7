"""Which end of an object's axis is the denser one."""

from dataclasses import replace

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import axes
from lvqscope.core.pixels import values_at

_GRID = np.dstack(np.meshgrid(np.linspace(-0.4, 0.4, 16), np.linspace(-0.2, 0.2, 5)))
"""Points inside any outline, in its length and its width."""


def face_front(signal: Array, detection: Detection) -> Detection:
    """Point the paler half forwards, so that a grain points the same way however it lies on the slide.

    In `signal`, objects are positive and the background is about zero.
    """
    return turned_unless(density_backwards(signal, detection) >= 0, detection)


def density_backwards(signal: Array, detection: Detection) -> float:
    """How much denser the back half is than the front half, as a share of the mean."""
    offsets = (_GRID * (detection.length, detection.width)) @ axes(detection.angle)
    inside = values_at(signal, offsets + np.array([detection.x, detection.y]))
    back, front = np.hsplit(inside, 2)
    return float((back.sum() - front.sum()) / (0.5 * np.abs(inside).sum() + 1e-9))


def turned_unless(right_way_round: bool, detection: Detection) -> Detection:
    return detection if right_way_round else replace(detection, angle=(detection.angle + 180) % 360)
