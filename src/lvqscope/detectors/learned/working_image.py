"""A frame as the network sees it: small, in three channels, and free of gain and white balance.

Stored weights were trained on these values, so they are part of the file format.
"""

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.pixels import rescale

_SHARE_OF_SPAN = 0.25
"""Fluorescence has next to no background, so its brightest objects set the unit."""
_TIMES_NOISE = 15
"""In a dark frame without objects, noise must not be amplified until it looks like them."""


def working_image(image: Image, zoom: float) -> Array:
    """(rows, columns, 3): each channel less the background, in units of the frame's brightness."""
    small = rescale(image, zoom)
    rows, columns = small.shape[:2]
    # A field stop can hide most of the rest.
    middle = np.s_[rows // 6 : rows - rows // 6 : 3, columns // 6 : columns - columns // 6 : 3]
    level = np.median(small[middle], axis=(0, 1))
    smooth = cv2.medianBlur(small, 3)  # without hot pixels
    span = smooth.max() - level.min()
    noise = np.quantile(np.abs(small[middle] - smooth[middle]), 0.75)
    unit = np.maximum(np.abs(level), np.float32(max(_SHARE_OF_SPAN * span, _TIMES_NOISE * noise)))
    relative = (small - level) / np.where(unit > 0, unit, np.float32(1))
    return cv2.cvtColor(relative, cv2.COLOR_GRAY2RGB) if relative.ndim == 2 else relative


def network_input(relative: Array, contrast: float) -> Array:
    """A working image in units of the objects' usual `contrast`, with glints and soot toned down."""
    scaled = relative / np.float32(contrast)
    return scaled / np.sqrt(1 + np.abs(scaled) / 2)
