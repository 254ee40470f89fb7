"""Where to look for objects: the peaks of filters that answer to blobs of their size."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import blur, disc, wide_blur
from lvqscope.detectors.rules.scene import Scene

SEED_LENGTH = 16
"""The filters run on a copy in which the typical object is this many pixels long."""

_SOLID_SCALES = (0.18 * SEED_LENGTH, 0.5 * SEED_LENGTH)
_SHARP_SCALES = (0.11 * SEED_LENGTH, 0.37 * SEED_LENGTH)
"""The two sigmas of each difference of Gaussians."""
_STRONGEST_PER_FRAME = 3
_QUIET_WINDOW = 24
_QUIET_SHARE = 0.05
_ABOVE_NOISE = 9.5
"""Times the quietest windows' response, which makes about seven standard deviations of pure noise."""
_LEAST_RESPONSE = 0.005
_BEYOND_NOISE = 0.3
"""The filters smooth noise to less than this share of its range, which holds also if no window is empty."""
_DISC = disc(2)


def solid_blobs(small: Array) -> Array:
    """Answers to whole heads. Tails and specks are too thin to hold the disc, and vanish first."""
    opened = cv2.morphologyEx(small, cv2.MORPH_OPEN, _DISC)
    return blur(opened, _SOLID_SCALES[0]) - wide_blur(opened, _SOLID_SCALES[1])


def sharp_blobs(small: Array) -> Array:
    """Answers to a core of half a head's length, also where a rim of the other polarity surrounds it."""
    return blur(small, _SHARP_SCALES[0]) - wide_blur(small, _SHARP_SCALES[1])


def noise_floor(response: Array, scene: Scene) -> float:
    """The response that noise does not reach, judged from the quietest twentieth of the frame."""
    visible = cv2.resize(scene.visible, response.shape[::-1], interpolation=cv2.INTER_NEAREST)
    power = cv2.blur(response * response, (_QUIET_WINDOW, _QUIET_WINDOW))[::4, ::4][visible[::4, ::4] > 0]
    if not power.size:
        return np.inf
    quiet = float(np.sqrt(abs(np.quantile(power, _QUIET_SHARE))))
    return max(min(_ABOVE_NOISE * quiet, _BEYOND_NOISE * float(np.ptp(scene.signal))), _LEAST_RESPONSE)


def peaks(response: Array, floor: float) -> Array:
    """x and y of the local maxima above `floor`. scikit-image's `peak_local_max` is several times slower."""
    places = np.flatnonzero((response == cv2.dilate(response, _DISC)) & (response > floor))
    y, x = np.divmod(places, response.shape[1])
    return np.column_stack([x, y])


def typical(values: Array, frames: int, votes: Array | float = 1.0) -> float:
    """The median of the strong values, however many weak ones there are; 0 without any.

    Weights are capped near the strongest few per frame, so that black dust does not outvote the cells.
    """
    strongest = np.sort(values[values > 0])[-_STRONGEST_PER_FRAME * frames :]
    if not strongest.size:
        return 0.0
    weights = votes * np.clip(values, 0, np.exp(np.log(strongest).mean())) ** 3
    return float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
