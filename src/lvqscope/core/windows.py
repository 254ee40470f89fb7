"""Cut an object out of its image, with its front to the right."""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import axes


def aligned_outline(detection: Detection) -> Array:
    """The outline in image pixels from the object's centre, turned as the windows are."""
    return (detection.outline - (detection.x, detection.y)) @ axes(detection.angle).T


def aligned_window(
    image: Image, detection: Detection, shape: tuple[int, int], span: tuple[float, float]
) -> Image:
    """`shape` rows and columns that cover `span` image pixels across and along the object.

    Past the image's edge, the pixels on the edge are repeated.
    """
    rows, columns = shape
    # Sampling at least as densely as the image and then averaging keeps fine texture from aliasing.
    dense_rows, dense_columns = (
        size * max(math.ceil(length / size), 2) for size, length in zip(shape, span, strict=True)
    )
    steps = axes(detection.angle).T * (span[1] / dense_columns, span[0] / dense_rows)
    origin = (detection.x, detection.y) - steps @ ((dense_columns - 1) / 2, (dense_rows - 1) / 2)
    dense = cv2.warpAffine(
        image,
        np.column_stack([steps, origin]),
        (dense_columns, dense_rows),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(dense, (columns, rows), interpolation=cv2.INTER_AREA)


def thumbnail(image: Image, detection: Detection, shape: tuple[int, int], least_span: float) -> Array:
    """A small uint8 picture of the aligned object at full contrast. It covers `least_span` pixels or more."""
    span = max(1.3 * detection.length, least_span, 1.0)
    window = aligned_window(image, detection, shape, (span * shape[0] / shape[1], span))
    return cv2.normalize(window, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
