"""Frames drawn from known values."""

from dataclasses import dataclass

import cv2
import numpy as np

SIZE = (300, 400)
BACKGROUND = 0.8


@dataclass(frozen=True)
class Cell:
    x: float
    y: float
    angle: float = 0
    length: float = 36
    width: float = 20
    density: float = 0.6
    front_density: float | None = None
    """Of the front half, or with `wall` of the inside."""
    tail: float = 0.2
    wall: float = 0


def disc(x, y, diameter, density=0.5, **rest):
    return Cell(x, y, 0, diameter, diameter, density, tail=0, **rest)


def absorbed(cell, size=SIZE):
    y, x = np.indices(size, dtype=np.float32)
    turned = ((x - cell.x) - 1j * (y - cell.y)) * np.complex64(np.exp(-1j * np.radians(cell.angle)))
    along, across = turned.real, turned.imag
    depth = (1 - np.hypot(2 * along / cell.length, 2 * across / cell.width)) * cell.width / 2
    paler = depth > cell.wall if cell.wall else along > 0
    density = (
        cell.density if cell.front_density is None else np.where(paler, cell.front_density, cell.density)
    )
    tail = cell.tail * np.clip(1.5 - np.abs(across), 0, 1) * ((along < 0) & (along > -2.5 * cell.length))
    return np.where(depth > -0.5, np.maximum(density * np.clip(depth + 0.5, 0, 1), tail * (depth < 1)), tail)


def draw(cells, noise=0.005, blur=0.7, size=SIZE, seed=0):
    """Bright field: dark cells on a bright slide."""
    darkness = np.zeros(size, np.float32)
    for cell in cells:
        darkness = np.maximum(darkness, absorbed(cell, size), dtype=np.float32)
    image = cv2.GaussianBlur(BACKGROUND * (1 - darkness), (0, 0), blur)
    return image + np.random.default_rng(seed).normal(0, noise, size).astype(np.float32)


HEADS = [Cell(70, 60, 200), Cell(200, 50, 160), Cell(330, 70, 30), Cell(60, 230, 250), Cell(340, 240, 300)]
"""Their tails leave the middle of the lower half free."""
GRAINS = [disc(60, 60, 40), disc(160, 50, 44), disc(260, 60, 36), disc(350, 50, 40), disc(50, 240, 40)]


def accepted(detections):
    return [found for found in detections if found.accepted]


def nearest(detections, cell):
    return min(detections, key=lambda found: np.hypot(found.x - cell.x, found.y - cell.y))


def centres(objects):
    return np.array(sorted((item.x, item.y) for item in objects))


def turn_between(first, second):
    return abs((first - second + 180) % 360 - 180)
