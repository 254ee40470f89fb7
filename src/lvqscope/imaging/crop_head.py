"""The sperm head in a crop, among tails and neighbours, stained or in blurred relief."""

import math
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.crop_outline import off_centre, retrace, upright_ellipse
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import axes
from lvqscope.imaging.scene import rescale, to_grey
from lvqscope.imaging.windows import sample

_WORKING_LENGTH = 36
P = dict(sat=0.4, opp=0.5, region=4.0, level=0.3, s0=6.0, s=10.0, turn=25.0, pull=1.0, blur=0.03, seed=0.18)
_WIDE, _NARROW = np.linspace(0.2, 2.2, 48), np.linspace(0.5, 1.7, 48)


def locate_head(image: Image, calibration: Calibration) -> Detection:
    zoom = max(min(1.0, _WORKING_LENGTH / calibration.object_length), 2 / min(image.shape[:2]))
    length = calibration.object_length * zoom
    grey = cv2.GaussianBlur(rescale(to_grey(image), zoom), (0, 0), P["blur"] * length)
    distance = off_centre(grey.shape)
    signal = (grey - np.median(grey[distance > 0.8])) * (-1 if calibration.polarity == "dark" else 1)

    # The strongest head-sized spot, with a preference for the middle.
    spots = cv2.GaussianBlur(np.abs(signal), (0, 0), P["seed"] * length) * np.exp(-2 * distance**2)
    x, y = cv2.minMaxLoc(spots + 1e-30 * (2 - distance))[3]
    reach = int(0.25 * length)
    signal /= np.abs(signal[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]).max() or 1

    # Saturation makes the pale acrosome's edge count for more than the nucleus's edge within the head.
    saturated = np.tanh(signal / P["sat"])
    head = upright_ellipse(x, y, 0.8 * length, 0.8 * length)
    for radii, stiffness in ((_WIDE, P["s0"]), (_NARROW, P["s"]), (_NARROW, P["s"])):
        head = retrace(head, radii, partial(_gains, saturated, radii), stiffness)

    angle = _heading(signal, head, length)
    outline = (head.outline + 0.5) / np.float32(zoom) - 0.5
    along, across = np.ptp(outline @ axes(angle).T, axis=0)
    return Detection(
        (head.x + 0.5) / zoom - 0.5, (head.y + 0.5) / zoom - 0.5, float(along), float(across), angle, outline
    )


def _gains(signal: Array, radii: Array, points: Array) -> Array:
    """A good edge has the signal falling there, contrast within it, and about the expected size."""
    profiles = sample(signal, points)
    step = radii[1] - radii[0]
    fall = -np.gradient(profiles, step, axis=1)
    # Out of focus or lit from the side, a head or half of it has the opposite polarity.
    edge = np.maximum(fall, -P["opp"] * fall * (profiles < 0))
    area = P["region"] * step * np.cumsum(np.abs(profiles) - P["level"], axis=1)
    return edge + area - P["pull"] * np.log(radii) ** 2


def _heading(signal: Array, head: Detection, length: float) -> float:
    """Away from the tail and the dense end: along the long axis, unless the head is too round to have one."""
    centre = np.array([head.x, head.y])
    spokes = head.outline - centre
    reach = np.hypot(*spokes.T)[:, None]
    bearings = (spokes / reach) @ np.array([1, -1j])

    within = np.abs(sample(signal, centre + spokes[:, None] * np.linspace(0.3, 0.9, 6)[:, None])).mean(axis=1)
    beyond = 1 + np.linspace(0.08, 0.35, 6) * length / reach
    around = sample(signal, centre + spokes[:, None] * beyond[..., None]).mean(axis=1)
    tail = (around - (np.roll(around, 3) + np.roll(around, -3)) / 2) ** 4
    rear = tail @ bearings / (tail.sum() + 1e-5) + 3 * within @ bearings / (within.sum() or 1)

    turns = np.radians(np.arange(0, 360, 0.25))
    elongation = P["turn"] * max(1 - head.width / head.length, 0) ** 2
    scores = elongation * np.cos(2 * turns) - (rear * np.exp(-1j * (turns + math.radians(head.angle)))).real
    return (head.angle + math.degrees(turns[scores.argmax()])) % 360
