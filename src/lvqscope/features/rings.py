"""The object unrolled along shrunken copies of its outline: wall layers, and how pores and furrows repeat."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import values_at
from lvqscope.features.catalogue import RING_GROUPS, RING_HARMONICS, RINGS
from lvqscope.features.view import ObjectView, standardised

_LOOPS = 2 * RINGS
_SIZES = (np.arange(_LOOPS) + 0.5) * (1.1 / _LOOPS)
_QUIETEST = 1e-4


def rings(view: ObjectView) -> Array:
    """Each ring's mean, then the log power of harmonics around the object, which no turn changes."""
    points = view.in_square(view.outline * _SIZES[:, None, None])
    loops = standardised(values_at(cv2.GaussianBlur(view.grey, (0, 0), 1), points))
    power = np.abs(np.fft.rfft(loops, norm="forward")) ** 2
    bands = np.add.reduceat(power, RING_HARMONICS, axis=1).reshape(RING_GROUPS, -1, len(RING_HARMONICS))
    return np.concatenate(
        [loops.reshape(RINGS, -1).mean(axis=1), np.log(bands.mean(axis=1) + _QUIETEST).ravel()]
    )
