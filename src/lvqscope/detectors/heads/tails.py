"""The thin lines that leave a head."""

import math
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.jit import kernel
from lvqscope.detectors.heads.contrast import contrast_of
from lvqscope.detectors.rules.tracing import value_at

_DIRECTIONS = 96
_STEPS = 13
_NEAREST, _NECK, _FARTHEST = 0.15, 0.3, 1.4
"""Beyond the outline, in object lengths."""
_HALF_WIDTH = 0.18
_PLAIN, _PLAIN_NECK = 0.05, 0.2
"""A line with this share of its head's contrast counts in full, so that a few specks do not add up to one."""
_TURN_COST = 0.15
_SIDE_COST = 0.8
"""Tails leave the ends of a head; a line at its side is more likely a neighbour's."""
_BEARINGS = np.exp(2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
_AHEAD, _BEHIND = _BEARINGS.real > 0.3, _BEARINGS.real < -0.3
"""Lines at the side count for neither end."""
_AS_CLEAR = 0.1
"""Lines within this of the clearest are taken for the same tail."""


@dataclass(frozen=True)
class Tails:
    lines: Array
    """How clear a line starts in each direction, from the head's `angle` once round; 1 if unbroken."""

    @property
    def clearest(self) -> float:
        return float(self.lines.max())

    @property
    def backwards(self) -> float:
        """By how much the clearest line behind the head beats the clearest ahead of it."""
        return float(self.lines[_BEHIND].max() - self.lines[_AHEAD].max())

    @property
    def bearing(self) -> complex:
        """Towards the tail, with the head's `angle` along the real axis. Shorter where several compete."""
        weights = np.maximum(self.lines - (self.clearest - _AS_CLEAR), 0)
        return complex(max(self.clearest, 0) * (weights @ _BEARINGS) / weights.sum())


def find_tails(signal: Array, head: Detection, object_length: float, refractile: bool) -> Tails:
    """Lines of the head's own polarity or, if it is `refractile`, of the other."""
    return Tails(_lines(signal, -1.0 if refractile else 1.0, head, object_length, _FARTHEST, _PLAIN))


def find_necks(signal: Array, head: Detection, object_length: float) -> Tails:
    """The first stretch of a tail, of either polarity, which is all that a crop may show."""
    lines = [_lines(signal, sign, head, object_length, _NECK, _PLAIN_NECK) for sign in (1.0, -1.0)]
    return Tails(np.maximum(*lines))


def _lines(signal: Array, sign: float, head: Detection, length: float, reach: float, plain: float) -> Array:
    heights = np.empty((_DIRECTIONS, _STEPS), np.float32)
    ellipse = np.array([head.x, head.y, head.length / 2, head.width / 2, math.radians(head.angle)])
    starts = _ridge_heights(signal, sign, ellipse, float(length), reach, heights)
    gains = (heights / np.float32(max(plain * abs(contrast_of(signal, head)), 1e-9))).clip(-1, 1)
    return _best_lines(gains) + _SIDE_COST * np.log(starts / starts.max())


@kernel
def _ridge_heights(
    signal: Array, sign: float, ellipse: Array, length: float, reach: float, heights: Array
) -> Array:
    """Fill in how far the rays' points stand out from both their sides. Return where the rays start."""
    starts = np.empty(_DIRECTIONS)
    side = _HALF_WIDTH * length
    heading = complex(math.cos(ellipse[4]), math.sin(ellipse[4]))
    for ray, bearing in enumerate(_BEARINGS):
        starts[ray] = 1 / math.sqrt((bearing.real / ellipse[2]) ** 2 + (bearing.imag / ellipse[3]) ** 2)
        dx, dy = (bearing * heading).real, -(bearing * heading).imag
        for step in range(_STEPS):
            radius = starts[ray] + (_NEAREST + (reach - _NEAREST) * step / (_STEPS - 1)) * length
            x, y = ellipse[0] + radius * dx, ellipse[1] + radius * dy
            left = sign * value_at(signal, x + side * dy, y - side * dx)
            right = sign * value_at(signal, x - side * dy, y + side * dx)
            heights[ray, step] = sign * value_at(signal, x, y) - max(left, right)
    return starts


@kernel
def _best_lines(gains: Array) -> Array:
    """For each first ray, the mean gain of the best path outwards, which may move one ray at each step."""
    rays, steps = gains.shape
    totals = np.zeros(rays)
    beyond = np.empty(rays)
    for step in range(steps - 1, -1, -1):
        for ray in range(rays):
            beyond[ray] = totals[ray]
        for ray in range(rays):
            turned = max(beyond[ray - 1], beyond[ray + 1 - rays]) - _TURN_COST / steps
            totals[ray] = gains[ray, step] / steps + max(beyond[ray], turned)
    return totals
