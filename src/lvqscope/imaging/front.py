"""Which end of an object's axis is its front."""

from dataclasses import replace

import numpy as np

from lvqscope.arrays import Array
from lvqscope.imaging.objects import Detection
from lvqscope.imaging.outlines import axes
from lvqscope.imaging.scene import values_at

_GRID = np.dstack(np.meshgrid(np.linspace(-0.4, 0.4, 16), np.linspace(-0.2, 0.2, 5)))
_DENSITY_WEIGHT = 2.0


def face_front(
    signal: Array, detection: Detection, tail_behind: float = 0.0, dense_back: float = 1.0
) -> Detection:
    """Turn `detection` half round if it points backwards.

    The tail (`Tails.backwards`) and the denser half (`Calibration.dense_back`) both vote for the back. Grains
    have no front, but by the second rule a grain points the same way however it lies on the slide.
    In `signal`, objects are positive and the background is about zero.
    """
    vote = tail_behind + _DENSITY_WEIGHT * dense_back * density_backwards(signal, detection)
    return detection if vote >= 0 else replace(detection, angle=(detection.angle + 180) % 360)


def density_backwards(signal: Array, detection: Detection) -> float:
    """How much denser the back half is than the front half, as a share of the mean."""
    offsets = (_GRID * (detection.length, detection.width)) @ axes(detection.angle)
    inside = values_at(signal, offsets + np.array([detection.x, detection.y]))
    return float((inside[:, :8].sum() - inside[:, 8:].sum()) / (0.5 * np.abs(inside).sum() + 1e-9))
