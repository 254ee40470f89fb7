"""The object unrolled along shrunken copies of its outline: wall layers, and how pores and furrows repeat."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import values_at
from lvqscope.features.catalogue import RING_GROUPS, RING_HARMONICS, RINGS
from lvqscope.features.view import ObjectView, Views, standardised

_LOOPS = 2 * RINGS
_SIZES = (np.arange(_LOOPS) + 0.5) * (1.1 / _LOOPS)
_QUIETEST = 1e-4


def rings(views: Views) -> Array:
    """Each ring's mean, then the log power of harmonics around the object, which no turn changes."""
    loops = np.array([*map(_loops, views)])
    power = np.abs(np.fft.rfft(loops, norm="forward")) ** 2
    by_group = power.reshape(len(views), RING_GROUPS, -1, power.shape[-1]).mean(axis=2)
    bands = np.add.reduceat(by_group, RING_HARMONICS, axis=2).reshape(len(views), -1)
    return np.hstack([loops.reshape(len(views), RINGS, -1).mean(axis=2), np.log(bands + _QUIETEST)])


def _loops(view: ObjectView) -> Array:
    points = view.in_square(view.outline * _SIZES[:, None, None])
    return standardised(values_at(cv2.GaussianBlur(view.grey, (0, 0), 1), points))
