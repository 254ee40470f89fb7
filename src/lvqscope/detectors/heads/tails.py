"""The thin lines that leave a head."""

import math
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.jit import kernel
from lvqscope.core.pixels import values_at
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.tracing import value_at

_DIRECTIONS = 96
_DISTANCES = np.linspace(0.15, 1.4, 13)
"""Beyond the outline, in object lengths."""
_HALF_WIDTH = 0.18
_PLAIN = 0.05
"""A line with this share of its head's contrast counts in full, so that a few specks do not add up to one."""
_TURN_COST = 0.15
_FORWARDS = np.cos(2 * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)


@dataclass(frozen=True)
class Tails:
    """How clear a line starts in each direction, from the object's `angle` once round.

    The values reach 1 where a line shows all the way.
    """

    like_head: Array
    unlike_head: Array
    """Dark lines on a bright head, or the reverse."""

    def clearest(self, refractile: bool) -> float:
        return float((self.unlike_head if refractile else self.like_head).max())

    def backwards(self, refractile: bool) -> float:
        """By how much the clearest line behind the object beats the clearest ahead of it."""
        lines = self.unlike_head if refractile else self.like_head
        return float(lines[_FORWARDS < -0.3].max() - lines[_FORWARDS > 0.3].max())


def find_tails(scene: Scene, head: Detection) -> Tails:
    contrast = float(values_at(scene.signal, (head.outline + np.array([head.x, head.y])) / 2).mean())
    heights = np.empty((2, _DIRECTIONS, len(_DISTANCES)), np.float32)
    ellipse = np.array([head.x, head.y, head.length / 2, head.width / 2, math.radians(head.angle)])
    starts = _ridge_heights(scene.signal, ellipse, scene.object_length, heights)
    gains = np.clip(heights / np.float32(max(_PLAIN * contrast, 1e-9)), -1, 1)
    # Tails leave the ends of a head; a line at its side is more likely a neighbour's.
    like, unlike = _best_lines(gains) + 0.8 * np.log(starts / starts.max())
    return Tails(like, unlike)


@kernel
def _ridge_heights(signal: Array, ellipse: Array, length: float, heights: Array) -> Array:
    """Fill in how far the rays' points lie above, and below, both their sides. Return where they start."""
    starts = np.empty(_DIRECTIONS)
    side = _HALF_WIDTH * length
    for ray in range(_DIRECTIONS):
        turn = 2 * math.pi * ray / _DIRECTIONS
        starts[ray] = 1 / math.hypot(math.cos(turn) / ellipse[2], math.sin(turn) / ellipse[3])
        dx, dy = math.cos(turn + ellipse[4]), -math.sin(turn + ellipse[4])
        for step in range(len(_DISTANCES)):
            radius = starts[ray] + _DISTANCES[step] * length
            x, y = ellipse[0] + radius * dx, ellipse[1] + radius * dy
            middle = value_at(signal, x, y)
            left, right = (
                value_at(signal, x + side * dy, y - side * dx),
                value_at(signal, x - side * dy, y + side * dx),
            )
            heights[0, ray, step] = middle - max(left, right)
            heights[1, ray, step] = min(left, right) - middle
    return starts


@kernel
def _best_lines(gains: Array) -> Array:
    """For each first ray, the mean gain of the best path outwards, which may move one ray at each step."""
    kinds, rays, steps = gains.shape
    totals = np.zeros((kinds, rays))
    beyond = np.empty(rays)
    for kind in range(kinds):
        for step in range(steps - 1, -1, -1):
            for ray in range(rays):
                beyond[ray] = totals[kind, ray]
            for ray in range(rays):
                turned = max(beyond[ray - 1], beyond[ray + 1 - rays]) - _TURN_COST / steps
                totals[kind, ray] = gains[kind, ray, step] / steps + max(beyond[ray], turned)
    return totals
