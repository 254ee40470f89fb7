"""Which end of an object's axis is its front."""

from dataclasses import replace

import numpy as np

from lvqscope.arrays import Array
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import axes
from lvqscope.imaging.scene import values_at
from lvqscope.imaging.tails import Tails

_GRID = np.dstack(np.meshgrid(np.linspace(-0.4, 0.4, 16), np.linspace(-0.2, 0.2, 5)))
# A typical taper counts about a third as much as a plain tail, and a stained nucleus as much.
_DENSITY_WEIGHT = 2.0
_TAPER_WEIGHT = 8.0


def face_front(signal: Array, detection: Detection) -> Detection:
    """Point the paler half forwards, so that a grain points the same way however it lies on the slide.

    In `signal`, objects are positive and the background is about zero.
    """
    return _turned_unless(density_backwards(signal, detection) >= 0, detection)


def face_head(signal: Array, head: Detection, tails: Tails, calibration: Calibration) -> Detection:
    """Point a head forwards. Its tail, its narrower end and its denser half each vote for the back."""
    along = (head.outline - np.array([head.x, head.y])) @ axes(head.angle)[0]
    taper = -(along.max() + along.min()) / (2 * head.length)
    density = calibration.dense_back * density_backwards(signal, head)
    vote = tails.backwards(calibration.refractile) + _TAPER_WEIGHT * taper + _DENSITY_WEIGHT * density
    return _turned_unless(vote >= 0, head)


def density_backwards(signal: Array, detection: Detection) -> float:
    """How much denser the back half is than the front half, as a share of the mean."""
    offsets = (_GRID * (detection.length, detection.width)) @ axes(detection.angle)
    inside = values_at(signal, offsets + np.array([detection.x, detection.y]))
    return float((inside[:, :8].sum() - inside[:, 8:].sum()) / (0.5 * np.abs(inside).sum() + 1e-9))


def _turned_unless(right_way_round: bool, detection: Detection) -> Detection:
    return detection if right_way_round else replace(detection, angle=(detection.angle + 180) % 360)
