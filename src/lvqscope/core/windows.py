"""Cut an object out of its image, with its front to the right."""

import math
from functools import lru_cache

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
    (dense_rows, dense_columns), to_image = _dense_grid(detection, shape, span)
    dense = cv2.warpAffine(
        image,
        to_image,
        (dense_columns, dense_rows),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(dense, shape[::-1], interpolation=cv2.INTER_AREA)


def thinned_square(image: Image, detection: Detection, side: int, span: float, step: int) -> Image:
    """Every `step`th row and column of a square `aligned_window`, without the cost of the others."""
    (dense_side, _), to_image = _dense_grid(detection, (side, side), (span, span))
    x, y = cv2.split(cv2.transform(_thinned_grid(side, dense_side // side, step), to_image))
    dense = cv2.remap(image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(dense, (side // step, side // step), interpolation=cv2.INTER_AREA)


def _dense_grid(
    detection: Detection, shape: tuple[int, int], span: tuple[float, float]
) -> tuple[tuple[int, int], Array]:
    """Its rows and columns, and the affine map from them to the image.

    Sampling at least as densely as the image and then averaging keeps fine texture from aliasing.
    """
    rows = shape[0] * max(math.ceil(span[0] / shape[0]), 2)
    columns = shape[1] * max(math.ceil(span[1] / shape[1]), 2)
    cosine, sine = math.cos(math.radians(detection.angle)), math.sin(math.radians(detection.angle))
    along, across = span[1] / columns, span[0] / rows
    to_image = [
        (by_column, by_row, centre - by_column * (columns - 1) / 2 - by_row * (rows - 1) / 2)
        for by_column, by_row, centre in (
            (cosine * along, sine * across, detection.x),
            (-sine * along, cosine * across, detection.y),
        )
    ]
    return (rows, columns), np.array(to_image)


@lru_cache(maxsize=16)
def _thinned_grid(side: int, density: int, step: int) -> Array:
    kept = np.arange(side * density, dtype=np.float32).reshape(side, density)[::step].ravel()
    return np.dstack(np.meshgrid(kept, kept))


def thumbnail(image: Image, detection: Detection, shape: tuple[int, int], least_span: float) -> Array:
    """A small uint8 picture of the aligned object at full contrast. It covers `least_span` pixels or more."""
    span = max(1.3 * detection.length, least_span, 1.0)
    window = aligned_window(image, detection, shape, (span * shape[0] / shape[1], span))
    return cv2.normalize(window, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
