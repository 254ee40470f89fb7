"""Which end of an object's axis is the denser one."""

import math
from dataclasses import replace

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.jit import kernel
from lvqscope.detectors.rules.tracing import value_at

_ALONG, _ACROSS = np.linspace(-0.4, 0.4, 16), np.linspace(-0.2, 0.2, 5)
"""Points inside any outline, in its length and its width."""


def face_front(signal: Array, detection: Detection) -> Detection:
    """Point the paler half forwards, so that a grain points the same way however it lies on the slide.

    In `signal`, objects are positive and the background is about zero.
    """
    return turned_unless(density_backwards(signal, detection) >= 0, detection)


def density_backwards(signal: Array, detection: Detection) -> float:
    """How much denser the back half is than the front half, as a share of the mean."""
    shape = detection.x, detection.y, detection.length, detection.width, math.radians(detection.angle)
    return _density_backwards(signal, *map(float, shape))


@kernel
def _density_backwards(signal: Array, x: float, y: float, length: float, width: float, turn: float) -> float:
    cosine, sine = math.cos(turn), math.sin(turn)
    lead = total = 0.0
    for along in _ALONG:
        for across in _ACROSS:
            ahead, aside = along * length, across * width
            value = value_at(signal, x + ahead * cosine + aside * sine, y - ahead * sine + aside * cosine)
            lead += value if along < 0 else -value
            total += abs(value)
    return lead / (0.5 * total + 1e-9)


def turned_unless(right_way_round: bool, detection: Detection) -> Detection:
    return detection if right_way_round else replace(detection, angle=(detection.angle + 180) % 360)
