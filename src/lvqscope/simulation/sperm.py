"""Boar sperm under phase contrast, with intact or damaged acrosomes."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from lvqscope.core.arrays import Array
from lvqscope.simulation import scene
from lvqscope.simulation.scene import Body, Description, blur, bump, mottle, ramp

_SUBPIXEL_BITS = 4


def sample_labels(description: Description, count: int, position: float, rng: Generator) -> list[str]:
    """The true classes in one ejaculate. Its damaged share follows from its `position` among all, 0 to 1."""
    shares = description["damaged_share"]
    # Squared, because most boars are sound.
    share = shares["lowest"] + (shares["highest"] - shares["lowest"]) * (position + position**2) / 2
    return ["damaged" if draw < share else "intact" for draw in rng.random(count)]


def draw_frame(
    description: Description, labels: Sequence[str], preparation: float, rng: Generator
) -> tuple[Array, list[Body]]:
    """A grey frame with one cell for each label. `preparation` scales the contrast of the whole sample."""
    frame = description["frame"]
    shapes = [
        (name, rng.normal(*description["length"]), rng.normal(*description["width"])) for name in labels
    ]
    bodies = scene.scatter(shapes, frame, rng)

    density = 0.9 * scene.specks(frame, rng)
    tails = np.zeros(density.shape, np.uint8)
    for body in bodies:
        window, along, across = scene.sprite_grid(body)
        damage = float(np.clip(rng.normal(*description["classes"][body.label]["damage"]), 0, 1))
        head = _head(body, along, across, damage, rng)
        density[window] += blur(head, rng.normal(*description["defocus"]))
        _draw_tail(tails, body, rng)
    density = np.maximum(density, blur(tails.astype(np.float32) / 255, 0.9))

    # The phase ring takes out the lowest spatial frequencies, which leaves a halo around everything.
    transmittance = np.exp(preparation * (1.25 * blur(density, 5.0) - 1.75 * density))
    return scene.photograph(transmittance, rng.normal(150, 7), 3.5, rng), bodies


def _head(body: Body, along: Array, across: Array, damage: float, rng: Generator) -> Array:
    """A paddle that narrows to the neck, dense behind the equator and paler under the acrosome."""
    forward = along / (body.length / 2)
    half_width = body.width / 2 * (1 - 0.3 * np.clip(0.25 - forward, 0, 1.4) ** 2)
    radius = (np.abs(forward) ** 2.4 + np.abs(across / half_width) ** 2.4) ** (1 / 2.4)
    equator = rng.normal(-0.2, 0.06)
    cap = ramp(forward - equator, 0.35)
    blotches = mottle(along.shape, 1.3, rng)
    depth = (1 - radius) * 0.6 * body.width + 0.55 * damage * cap * blotches

    apical_ridge = bump(depth - 1.6, 1.3) * ramp(forward - 0.4, 0.6)
    cap_density = rng.normal(0.66, 0.04) - 0.12 * damage + 0.4 * (1 - damage) * apical_ridge
    density = (1 - cap) * rng.normal(0.92, 0.05) + cap * cap_density
    density += (0.025 + 0.07 * damage * cap) * blotches
    density += 0.14 * damage * bump(forward - equator - 0.2, 0.1)
    tilt = 1 + rng.normal(0, 0.06) * across / (body.width / 2)
    return ramp(depth) * density * tilt * rng.normal(1, 0.07)


def _draw_tail(layer: Array, body: Body, rng: Generator) -> None:
    """A stiff midpiece, then a thin flagellum that waves and fades. Some cells keep a cytoplasmic droplet."""
    distance = np.linspace(0, 1, 25)
    wave = rng.normal(0, 0.6) * np.sin(rng.uniform(3, 8) * distance + rng.uniform(0, 2 * np.pi))
    heading = np.radians(body.angle + 180 + rng.normal(0, 5)) + distance * (wave + rng.normal(0, 0.6))
    steps = np.column_stack([np.cos(heading), -np.sin(heading)]) * body.length * rng.uniform(0.13, 0.17)
    neck = np.array([body.x, body.y]) - body.front * (body.length / 2 - 1)
    points = np.round((neck + steps.cumsum(axis=0) - steps[0]) * 2**_SUBPIXEL_BITS).astype(np.int32)
    strength = rng.uniform(0.7, 1.1)
    for part, density, thickness in ((points[17:], 35, 1), (points[7:18], 62, 1), (points[:8], 100, 2)):
        cv2.polylines(layer, [part], False, density * strength, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)
    if rng.random() < 0.08:
        cv2.circle(layer, points[7].tolist(), 3 << _SUBPIXEL_BITS, 190, -1, cv2.LINE_AA, _SUBPIXEL_BITS)
