"""What heads and grains in crops share: where the middle is, and the outline along a fan of rays."""

import math
from collections.abc import Callable

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.outlines import axes, evenly_spaced, measure
from lvqscope.detectors.rules.tracing import best_closed_path

CORNERS_BEYOND = 1.05
"""Where `off_centre` is greater, even a tight crop shows mostly background."""

_TURN = np.arange(OUTLINE_POINTS) * (math.tau / OUTLINE_POINTS)
_DIRECTIONS = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def off_centre(shape: tuple[int, ...]) -> Array:
    """For each pixel: 0 in the middle of the crop, 1 on the ellipse that touches its sides."""
    return np.hypot(*np.meshgrid(np.linspace(-1, 1, shape[1]), np.linspace(-1, 1, shape[0])))


def upright_ellipse(x: float, y: float, columns: float, rows: float) -> Detection:
    outline = _DIRECTIONS * (columns / 2, rows / 2) + (x, y)
    return Detection(x, y, columns, rows, 0.0, outline.astype(np.float32))


def retrace(
    guess: Detection, radii: Array, gains_at: Callable[[Array], Array], stiffness: float
) -> Detection:
    """The closed path with the greatest gain across rays from the centre of `guess`.

    `radii` are evenly spaced, and 1 is on the ellipse with the axes of `guess`. `gains_at` takes x and y for
    each ray and radius, and says how much each place looks like the object's edge. Leaving the ellipse's
    shape costs `stiffness`, so the path crosses a tail or a neighbour instead of following it.
    """
    rays = (_DIRECTIONS * (guess.length / 2, guess.width / 2)) @ axes(guess.angle)
    centre = np.array([guess.x, guess.y])
    step = radii[1] - radii[0]
    gains = gains_at(centre + rays[:, None] * radii[:, None]).astype(np.float64)
    path = radii[0] + step * best_closed_path(gains, stiffness * step**2 * len(rays))
    smooth = (np.roll(path, 1) + 2 * path + np.roll(path, -1)) / 4
    return measure(evenly_spaced(centre + rays * smooth[:, None]))
