"""A frame as the network sees it: small, in three channels, and free of gain and white balance.

Stored weights were trained on these values, so they are part of the file format.
"""

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.pixels import rescale


def working_image(image: Image, zoom: float) -> Array:
    """(rows, columns, 3): each channel less the background, in units of the frame's brightness."""
    small = rescale(image, zoom)
    small = np.dstack([small] * 3) if small.ndim == 2 else small
    rows, columns = small.shape[:2]
    # The middle, because a field stop can hide most of the rest.
    level = np.median(
        small[rows // 6 : rows - rows // 6 : 3, columns // 6 : columns - columns // 6 : 3], (0, 1)
    )
    # Fluorescence has next to no background, so its brightest objects set the unit. Hot pixels do not.
    span = cv2.medianBlur(small, 3).max() - level.min()
    unit = np.maximum(np.abs(level), 0.25 * span)
    return (small - level) / np.where(unit > 0, unit, np.float32(1))


def network_input(relative: Array, contrast: float) -> Array:
    """A working image in units of the objects' usual `contrast`, with glints and soot toned down."""
    scaled = relative / np.float32(contrast)
    return scaled / np.sqrt(1 + np.abs(scaled) / 2)
