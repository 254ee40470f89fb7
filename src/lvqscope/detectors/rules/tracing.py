"""The outline round a seed point, as the best closed path across a fan of rays.

The rays follow an ellipse, which is refitted to the outline a few times. Each step sideways from the ellipse
costs something, so the path crosses a tail or a neighbour's edge instead of following it.
"""

import math

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel, tight_kernel
from lvqscope.core.outlines import evenly_spaced

NO_FENCE = np.empty((0, 3))

_RAYS = 48
_STEPS = 30
_REACH = 1.8
"""The rays' length, in radii of the ellipse."""
_TURN = np.exp(2j * np.pi * np.arange(_RAYS) / _RAYS)
_RADII = (np.arange(_STEPS) + 0.5) * _REACH / _STEPS
_NEAREST_STEP = 4
_INSIDE_STEPS = 12
_STIFFNESS = 0.05
_FIRST_RADIUS = 0.46
"""In object lengths: the rays must reach a pale tip from a seed in the dense half."""
_LOOSE_PULL, _TIGHT_PULL = 0.1, 1.0
_PUSH = 0.12
_STEPS_AHEAD = 3
_CLIMB_COST = 0.25
_TOO_NEAR, _TRESPASS = -1e6, -10.0
_LEAST_VARIANCE = 0.05
"""In square pixels. It keeps an ellipse from collapsing."""


def trace(
    signal: Array, x: float, y: float, length: float, knees: tuple[float, float], fence: Array = NO_FENCE
) -> Array:
    """The outline of the object at (x, y), which is roughly `length` pixels long.

    `signal` is a grey float32 image in which objects are positive and the background is about zero.
    Values above a knee, in multiples of the object's mean, are compressed: the lower it is, the paler the
    parts included. The first of `knees` is for the search, and the second for the final edge. The outline
    keeps to `a * x + b * y <= c` for each row (a, b, c) of `fence`.
    """
    radius = _FIRST_RADIUS * length
    ellipse = np.array([x, y, radius, 0, radius])
    points = np.empty((_RAYS, 2))
    profiles, gains = np.empty((2, _RAYS, _STEPS))
    search = (knees[0], _LOOSE_PULL, _PUSH)
    # A low knee pushes the outline outwards, so the last round moves it back to the steepest slope nearby.
    for knee, pull, push in (search, search, (knees[1], _TIGHT_PULL, 0.0)):
        _sample_rays(signal, ellipse, profiles)
        _edge_gains(profiles, gains, knee, pull, push)
        _bar_beyond(fence, ellipse, gains)
        _refit(best_closed_path(gains, _STIFFNESS), ellipse, points)
    return evenly_spaced(points)


@tight_kernel
def _spoke(ellipse: Array, ray: int) -> tuple[float, float]:
    """From the centre to the rim. `ellipse` holds x, y and the three entries of a symmetric matrix."""
    turn = _TURN[ray]
    return ellipse[2] * turn.real + ellipse[3] * turn.imag, ellipse[3] * turn.real + ellipse[4] * turn.imag


@kernel
def _bar_beyond(fence: Array, ellipse: Array, gains: Array) -> None:
    """Charge for each pixel beyond the fence, so that a path that cannot keep inside at least stays near."""
    for line in range(len(fence)):
        a, b, c = fence[line, 0], fence[line, 1], fence[line, 2]
        for ray in range(_RAYS):
            dx, dy = _spoke(ellipse, ray)
            for step in range(_STEPS):
                beyond = a * (ellipse[0] + _RADII[step] * dx) + b * (ellipse[1] + _RADII[step] * dy) - c
                gains[ray, step] += _TRESPASS * max(beyond, 0.0)


@kernel
def _sample_rays(signal: Array, ellipse: Array, profiles: Array) -> None:
    for ray in range(_RAYS):
        dx, dy = _spoke(ellipse, ray)
        for step in range(_STEPS):
            profiles[ray, step] = value_at(
                signal, ellipse[0] + _RADII[step] * dx, ellipse[1] + _RADII[step] * dy
            )


@tight_kernel
def value_at(signal: Array, x: float, y: float) -> float:
    """Linear interpolation; beyond the border lies background."""
    if not (0 <= x < signal.shape[1] - 1 and 0 <= y < signal.shape[0] - 1):
        return 0.0
    # Unsigned indices need no check for wrapping.
    left, top = np.uint64(x), np.uint64(y)
    right, bottom = left + np.uint64(1), top + np.uint64(1)
    upper = signal[top, left] + (x - left) * (signal[top, right] - signal[top, left])
    lower = signal[bottom, left] + (x - left) * (signal[bottom, right] - signal[bottom, left])
    return upper + (y - top) * (lower - upper)


@kernel
def _edge_gains(profiles: Array, gains: Array, knee: float, pull: float, push: float) -> None:
    """How steeply each ray falls at each step, less three costs.

    They are for climbing on the way, which leads into a neighbour; for leaving the ellipse (`pull`); and for
    stopping while there is signal just ahead (`push`).
    """
    inside = 1e-12
    for ray in range(_RAYS):
        for step in range(_INSIDE_STEPS):
            inside += abs(profiles[ray, step]) / (_INSIDE_STEPS * _RAYS)
    for ray in range(_RAYS):
        for step in range(_STEPS):
            value = profiles[ray, step] / inside
            profiles[ray, step] = (1 + knee) * value / (knee + value) if value > 0 else value
        climbed = 0.0
        for step in range(_STEPS):
            drop = profiles[ray, max(step - 1, 0)] - profiles[ray, min(step + 1, _STEPS - 1)]
            climbed += _CLIMB_COST * max(-drop, 0.0)
            ahead = max(profiles[ray, min(step + _STEPS_AHEAD, _STEPS - 1)], 0.0)
            cost = climbed + pull * (_RADII[step] - 1) ** 2 + push * ahead
            gains[ray, step] = drop - cost if step >= _NEAREST_STEP else _TOO_NEAR


@kernel
def best_closed_path(gains: Array, stiffness: float) -> Array:
    """The step on each ray, as a fraction, of the round trip that collects the most of `gains` (rays, steps).

    From one ray to the next, the path moves up to two steps, and pays `stiffness` times their square.
    """
    rays, steps = gains.shape
    # Two laps, of which the middle is kept: by then the path has forgotten where it began and will end.
    # Each row has two barred steps at either end, so that the inner loop runs in vectors.
    totals = np.empty((2 * rays + 1, steps + 4))
    for visit in range(2 * rays + 1):
        totals[visit, 0] = totals[visit, 1] = totals[visit, -2] = totals[visit, -1] = -1e30
    for step in range(steps):
        totals[0, step + 2] = 0
    for visit in range(2 * rays):
        before, after, row = totals[visit], totals[visit + 1], gains[visit % rays]
        for step in range(steps):
            near = _larger(before[step + 1], before[step + 3]) - stiffness
            far = _larger(before[step], before[step + 4]) - 4 * stiffness
            after[step + 2] = _larger(before[step + 2], _larger(near, far)) + row[step]
    step = 0
    for last in range(steps):
        if totals[2 * rays, last + 2] > totals[2 * rays, step + 2]:
            step = last
    path = np.empty(rays)
    for visit in range(2 * rays - 1, rays // 2 - 1, -1):
        row = gains[visit % rays]
        inner, outer = row[max(step - 1, 0)], row[min(step + 1, steps - 1)]
        bend = 2 * row[step] - inner - outer
        path[visit % rays] = step + (
            min(max(0.5 * (outer - inner) / bend, -0.5), 0.5) if bend > 1e-9 else 0.0
        )
        best, origin = -math.inf, step
        for move in range(-2, 3):
            total = totals[visit, step + move + 2] - stiffness * move * move
            if total > best:
                best, origin = total, step + move
        step = origin
    return path


@tight_kernel
def _larger(first: float, second: float) -> float:
    return first if first > second else second  # `max` would look for NaN, and not run in vectors


@kernel
def _refit(path: Array, ellipse: Array, points: Array) -> None:
    """Turn the path into `points`, and `ellipse` into the one with the same centroid and second moments."""
    for ray in range(_RAYS):
        step = (path[ray - 1] + 2 * path[ray] + path[(ray + 1) % _RAYS]) / 4
        radius = (step + 0.5) * _REACH / _STEPS
        dx, dy = _spoke(ellipse, ray)
        points[ray, 0], points[ray, 1] = radius * dx, radius * dy
    area = x = y = xx = xy = yy = 0.0
    for ray in range(_RAYS):
        x0, y0, x1, y1 = points[ray - 1, 0], points[ray - 1, 1], points[ray, 0], points[ray, 1]
        triangle = (x0 * y1 - x1 * y0) / 2
        area += triangle
        x += triangle * (x0 + x1) / 3
        y += triangle * (y0 + y1) / 3
        xx += triangle * (x0 * x0 + x0 * x1 + x1 * x1) / 6
        yy += triangle * (y0 * y0 + y0 * y1 + y1 * y1) / 6
        xy += triangle * (2 * x0 * y0 + x0 * y1 + x1 * y0 + 2 * x1 * y1) / 12
    x, y = x / area, y / area
    xx, xy, yy = xx / area - x * x + _LEAST_VARIANCE, xy / area - x * y, yy / area - y * y + _LEAST_VARIANCE
    for ray in range(_RAYS):
        points[ray, 0] += ellipse[0]
        points[ray, 1] += ellipse[1]
    # Twice the square root of the covariance matrix maps the unit circle onto the ellipse.
    root = math.sqrt(xx * yy - xy * xy)
    scale = 2 / math.sqrt(xx + yy + 2 * root)
    ellipse[0] += x
    ellipse[1] += y
    ellipse[2], ellipse[3], ellipse[4] = scale * (xx + root), scale * xy, scale * (yy + root)
