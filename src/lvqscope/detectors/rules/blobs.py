"""How much of a frame's contrast lies in round blobs of each size and polarity."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel
from lvqscope.core.names import Polarity
from lvqscope.core.pixels import blur, disc, rescale
from lvqscope.detectors.rules.field import inside_field
from lvqscope.detectors.rules.scene import prepare_scene
from lvqscope.detectors.rules.seeds import peaks

PROBE_LENGTH = 8
"""Each length is probed on a copy in which it spans 8 pixels, flattened the same way for both polarities."""

_SMOOTHING = 0.2 * PROBE_LENGTH
_DISC = disc(1)
_ABOVE_NOISE = 1.0
"""Times the mean difference between neighbouring pixels. A solid disc of noise hardly ever reaches it."""
_COUNTED = 0.05
"""Blobs with a smaller share of the strongest one's weight are not counted."""

_FULLEST_FRAMES = 3
_BLANK, _BLANK_WITH_SPECKS = 0.03, 0.4
"""A frame of few blobs is blank if it has less than this share of the fullest frames' evidence."""
_FEW = 12
_SPECK = 12
"""In pixels."""


@dataclass(frozen=True)
class Blobs:
    """Those of one frame."""

    evidence: Array
    """One row for each length, and one column for each polarity. Pure noise has next to none."""
    length: float
    count: int
    """Both are those of the blobs with the most evidence."""


def measure_blobs(grey: Array, lengths: Array, polarities: Sequence[Polarity]) -> Blobs:
    grey = inside_field(grey)
    noise = float(np.abs(np.diff(grey)).sum() / grey.size)
    evidence = np.zeros((len(lengths), len(polarities)))
    unit, strongest = 0.0, (0.0, 0)
    for row, length in enumerate(lengths[lengths <= max(min(grey.shape) / 2, lengths[0])]):
        zoom = PROBE_LENGTH / length
        scene = prepare_scene(rescale(grey, zoom), PROBE_LENGTH, "bright")
        unit = unit or scene.brightness
        for column, polarity in enumerate(polarities):
            signal = scene.signal * (scene.brightness / unit * (1 if polarity == "bright" else -1))
            solid = cv2.morphologyEx(signal, cv2.MORPH_OPEN, _DISC)
            _, solid = cv2.threshold(solid, _ABOVE_NOISE * noise * zoom / unit, 0, cv2.THRESH_TOZERO)
            weights = _cubed_roundness(blur(solid, _SMOOTHING))
            # Blobs count by their area, or the many specks of a dirty slide would outvote its few cells.
            evidence[row, column] = length**2 * weights.sum()
            if evidence[row, column] == evidence.max():
                strongest = float(length), len(peaks(weights, _COUNTED * weights.max()))
    return Blobs(evidence, *strongest)


def not_blank(frames: Sequence[Blobs]) -> list[int]:
    """The places of the frames that hold something, or of all if none does.

    A frame with many blobs is never blank, as the fullest frames may owe their lead to large dirt.
    """
    content = np.array([frame.evidence.max() for frame in frames])
    fullest = np.sort(content[content > 0])[-_FULLEST_FRAMES:]
    full = geometric_mean(fullest.tolist()) if fullest.size else 0
    return [
        index
        for index, frame in enumerate(frames)
        if frame.count > _FEW
        or content[index] >= full * (_BLANK_WITH_SPECKS if frame.length <= _SPECK else _BLANK)
    ]


def _cubed_roundness(smooth: Array) -> Array:
    """Roundness is how sharply the image bends down in its flattest direction: 0 along tails and edges."""
    xx, xy, yy = (cv2.Sobel(smooth, cv2.CV_32F, 2 - order, order).ravel() for order in range(3))
    _cube_weaker_bend(xx, xy, yy)
    return xx.reshape(smooth.shape)


@kernel
def _cube_weaker_bend(xx: Array, xy: Array, yy: Array) -> None:
    """The result takes the place of `xx`."""
    half = np.float32(0.5)
    for index in range(len(xx)):
        mean, gap = half * (xx[index] + yy[index]), half * (xx[index] - yy[index])
        bend = max(-mean - math.sqrt(gap * gap + xy[index] * xy[index]), np.float32(0))
        xx[index] = bend * bend * bend
