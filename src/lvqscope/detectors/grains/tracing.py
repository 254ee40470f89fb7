"""The outlines of many grains at once, each the best closed path across a fan of rays.

The rays follow an ellipse that is refitted to the path, so an outline carries on smoothly where a neighbour
hides it, and crosses the root of a pollen tube.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS
from lvqscope.detectors.grains.edges import Edges
from lvqscope.detectors.rules.tracing import best_closed_path

_HALF_GAIN = 1.5
"""The slope, in plain edges, that gains half of what the steepest can."""
_SELECTIVITY = 4
_STIFFNESS = 0.5
_PULL = 1.0
"""What it costs to stray from the ellipse."""
_FLATTEST = 0.45
"""`stretch` over `radius`, which makes an ellipse 2.6 times as long as wide."""


class Fan(NamedTuple):
    rays: int
    steps: Array
    """Along each ray, in radii of the ellipse."""


COARSE = Fan(24, np.linspace(0.6, 1.5, 13, dtype=np.float32))
FINE = Fan(OUTLINE_POINTS, np.linspace(0.76, 1.24, 13, dtype=np.float32))


@dataclass(frozen=True)
class Ellipses:
    """Each is the curve `centre + radius * exp(it) + stretch * exp(-it)`."""

    centre: Array
    radius: Array
    stretch: Array

    def __getitem__(self, chosen: Array | slice) -> Self:
        return type(self)(self.centre[chosen], self.radius[chosen], self.stretch[chosen])

    def refitted(self, paths: Array, turn: Array) -> Self:
        """Scaled, moved and stretched by the first harmonics of a path, given in radii along each ray."""
        scale, shift, stretch = paths.mean(axis=1), *(2 * (paths * turn**k).mean(axis=1) for k in (1, 2))
        radius = self.radius * scale + (self.stretch * stretch.conj()).real
        stretch = self.stretch * scale + self.radius * stretch
        stretch /= np.maximum(np.abs(stretch) / (_FLATTEST * radius), 1)
        return type(self)(self.centre + self.radius * shift + self.stretch * shift.conj(), radius, stretch)


def traced(edges: Edges, guesses: Ellipses, fan: Fan) -> tuple[Array, Ellipses]:
    """The outline near each guess, and the ellipse that fits it."""
    turn = np.exp(2j * np.pi * np.arange(fan.rays) / fan.rays)
    circle, stretch = guesses.radius[:, None] * turn, guesses.stretch[:, None] * turn.conj()
    centres, rays = guesses.centre[:, None].astype(np.complex64), (circle + stretch).astype(np.complex64)
    normals = (circle - stretch) / np.abs(circle - stretch)
    slopes, cosines = edges.falls_at(
        centres[..., None] + rays[..., None] * fan.steps, normals, guesses.radius
    )
    gains = cosines**_SELECTIVITY * slopes / (slopes + _HALF_GAIN) - _PULL * (fan.steps - 1) ** 2
    spacing = float(fan.steps[1] - fan.steps[0])
    stiffness = _STIFFNESS * (spacing * fan.rays / (2 * np.pi)) ** 2
    steps = np.array([best_closed_path(grain, stiffness) for grain in gains.astype(np.float64)])
    paths = fan.steps[0] + spacing * (np.roll(steps, 1, axis=1) + 2 * steps + np.roll(steps, -1, axis=1)) / 4
    return (centres + rays * paths).astype(np.complex64), guesses.refitted(paths, turn)
