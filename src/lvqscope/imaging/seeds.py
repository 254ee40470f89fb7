"""Where to look for objects: the peaks of filters that answer to blobs of their size."""

import cv2
import numpy as np

from lvqscope.arrays import Array
from lvqscope.imaging.scene import blur

SEED_LENGTH = 16
"""The filters run on a copy in which the typical object is this many pixels long."""

_QUIET_WINDOW = 24
_ABOVE_NOISE = 9.5
"""Times the quietest windows' response, which makes about seven standard deviations of pure noise."""
_LEAST_RESPONSE = 0.005
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


def solid_blobs(small: Array) -> Array:
    """Answers to whole heads. Tails and specks are too thin to hold the disc, and vanish first."""
    opened = cv2.morphologyEx(small, cv2.MORPH_OPEN, _DISC)
    return blur(opened, 0.18 * SEED_LENGTH) - blur(opened, 0.5 * SEED_LENGTH)


def sharp_blobs(small: Array) -> Array:
    """Answers to a core of half a head's length, also where a rim of the other polarity surrounds it."""
    return blur(small, 0.11 * SEED_LENGTH) - blur(small, 0.37 * SEED_LENGTH)


def noise_floor(response: Array, visible: Array) -> float:
    """The response that noise does not reach, judged from the quietest twentieth of the frame."""
    power = cv2.blur(response * response, (_QUIET_WINDOW, _QUIET_WINDOW))[::4, ::4][visible[::4, ::4] > 0]
    if not power.size:
        return np.inf
    return max(_ABOVE_NOISE * float(np.sqrt(abs(np.quantile(power, 0.05)))), _LEAST_RESPONSE)


def peaks(response: Array, floor: float) -> Array:
    """x and y of the local maxima above `floor`."""
    y, x = np.nonzero((response == cv2.dilate(response, _DISC)) & (response > floor))
    return np.column_stack([x, y])


def typical(values: Array, frames: int) -> float:
    """The median of the strong values, however many weak ones there are; 0 without any.

    The weights are capped near the strongest few per frame, so that a speck of black dust does not outvote the cells.
    """
    if not (values > 0).any():
        return 0.0
    weights = np.clip(values, 0, np.sort(values[values > 0])[-3 * frames :].mean()) ** 3
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
