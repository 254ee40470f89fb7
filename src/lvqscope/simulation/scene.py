"""What both simulators share: where objects lie, how they are drawn, the light and the camera.

A scene is a float32 map of optical density, to which each object adds a small sprite.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.random import Generator

from lvqscope.core.arrays import Array

Description: TypeAlias = dict[str, Any]
"""A file in resources/, or a part of one."""

_SPRITE_MARGIN = 8
_PLACES_TRIED = 60


@dataclass(frozen=True)
class Body:
    """One simulated object, in the conventions of `core.detection.Detection`."""

    label: str
    x: float
    y: float
    length: float
    width: float
    angle: float

    @property
    def front(self) -> Array:
        """The unit vector towards the front. Rows count downwards, hence the minus."""
        return np.array([np.cos(np.radians(self.angle)), -np.sin(np.radians(self.angle))])

    def radius_towards(self, direction: Array) -> float:
        """From the centre to the edge of the body's ellipse, along a unit vector."""
        along = float(direction @ self.front) ** 2
        return 0.5 / (along / self.length**2 + (1 - along) / self.width**2) ** 0.5


def scatter(shapes: Sequence[tuple[str, float, float]], frame: Description, rng: Generator) -> list[Body]:
    """Lay out objects, given as label, length and width, wholly inside the frame. A few touch a neighbour."""
    bodies: list[Body] = []
    size = np.array([frame["width"], frame["height"]])
    discs = np.empty((len(shapes), 3))
    for label, length, width in shapes:
        margin = length / 2 + _SPRITE_MARGIN + 2
        angle = rng.uniform(0, 360)
        others = discs[: len(bodies)]
        places = rng.uniform(margin, size - margin, (_PLACES_TRIED, 2))
        if bodies and rng.random() < frame["touching"]:
            beside = _place_beside(bodies[-1], Body(label, 0, 0, length, width, angle), rng)
            if np.all((beside > margin) & (beside < size - margin)):
                places[0], others = beside, others[:-1]
                # The other candidates must keep clear of that neighbour too.
                places[1:][_gaps(places[1:], discs[len(bodies) - 1 : len(bodies)]) < length / 2] = beside
        clearance = np.minimum(_gaps(places, others), length / 2 + 5)
        x, y = places[clearance.argmax()]  # the first that is clear, or else the least crowded
        discs[len(bodies)] = x, y, length / 2
        bodies.append(Body(label, float(x), float(y), length, width, angle))
    return bodies


def _place_beside(neighbour: Body, body: Body, rng: Generator) -> Array:
    direction = rng.normal(size=2)
    direction /= np.hypot(*direction)
    distance = neighbour.radius_towards(direction) + body.radius_towards(direction)
    return np.array([neighbour.x, neighbour.y]) + distance * direction


def _gaps(places: Array, discs: Array) -> Array:
    """From each place to the edge of the nearest disc (x, y, radius)."""
    offsets = places[:, None] - discs[:, :2]
    return (np.hypot(offsets[..., 0], offsets[..., 1]) - discs[:, 2]).min(axis=1, initial=np.inf)


def sprite_grid(body: Body) -> tuple[tuple[slice, slice], Array, Array]:
    """The window of the frame around a body, and each pixel's offset along and across the body's axis."""
    reach = int(body.length / 2) + _SPRITE_MARGIN
    left, top = round(body.x) - reach, round(body.y) - reach
    steps = np.arange(2 * reach + 1, dtype=np.float32)
    right, down = steps + (left - body.x), (steps + (top - body.y))[:, None]
    cos, sin = body.front.astype(np.float32)
    window = slice(top, top + len(steps)), slice(left, left + len(steps))
    return window, right * cos + down * sin, down * cos - right * sin


def ramp(distance: Array, softness: float = 1.0) -> Array:
    """An edge without aliasing: 0 for negative distances, 1 for positive ones, `softness` wide."""
    return np.clip(distance / float(softness) + 0.5, 0, 1)


def bump(distance: Array, width: Array | float) -> Array:
    """A Gaussian of height 1."""
    return np.exp(-0.5 * np.minimum(np.square(distance / width), 40))


def blur(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), max(sigma, 0.3))


def mottle(shape: tuple[int, ...], grain: float, rng: Generator) -> Array:
    """Smooth noise of about unit variance, with blotches `grain` pixels in radius."""
    return blur(rng.standard_normal(shape, dtype=np.float32), grain) * (2 * np.pi**0.5 * float(grain))


def specks(frame: Description, rng: Generator) -> Array:
    """A density map of dust, far smaller than any object."""
    layer = np.zeros((frame["height"], frame["width"]), np.uint8)
    for _ in range(rng.poisson(frame["specks"])):
        centre = int(rng.integers(frame["width"])), int(rng.integers(frame["height"]))
        axes = 1 + int(rng.exponential(1.3)) % 5, 1 + int(rng.exponential(0.8)) % 3
        cv2.ellipse(layer, centre, axes, rng.uniform(0, 180), 0, 360, rng.uniform(50, 220), -1, cv2.LINE_AA)
    return blur(layer.astype(np.float32) / 255, 0.9)


def photograph(transmittance: Array, brightness: float, noise: float, rng: Generator) -> Array:
    """An 8-bit picture of a grey or colour scene, under a lamp that is off centre, with sensor noise."""
    rows, columns = transmittance.shape[:2]
    down, right = np.ogrid[-1:1:9j, -1:1:9j]
    centre = rng.normal(0, 0.35, 2)
    lamp = 1 - 0.09 * ((right - centre[0]) ** 2 + (down - centre[1]) ** 2) + rng.normal(0, 0.006, (9, 9))
    light = cv2.resize((brightness * lamp).astype(np.float32), (columns, rows), interpolation=cv2.INTER_CUBIC)
    grain = noise * rng.standard_normal((rows, columns), dtype=np.float32)
    channels = [cv2.add(channel * light, grain, dtype=cv2.CV_8U) for channel in cv2.split(transmittance)]
    return cv2.merge(channels)
