"""A region of a stored page as an `Image`, at full size or reduced. Memory does not grow with the page."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.frames import Region
from lvqscope.core.tiles import tiles
from lvqscope.io.focus import FUSION_REACH, fused
from lvqscope.io.stored_frames import StoredFrame

_PIECE = 2048
"""The side of the pieces in which a region is read to be reduced or fused."""


def read_region(page: StoredFrame, region: Region, longest: int | None = None) -> Image:
    """With `longest`, reduced until neither side has more pixels. Colour stays, even where all is grey."""
    zoom = (longest or math.inf) / max(region.width, region.height)
    if zoom >= 1:
        return as_floats(page.picture(region))
    size = np.maximum(np.round(zoom * np.array([region.width, region.height])), 1).astype(int)
    level = min(
        (page, *(one for one in page.levels() if one.width >= zoom * page.width)), key=lambda one: one.width
    )
    scale = np.array([level.width / page.width, level.height / page.height])
    corner, step = scale * region[:2], scale * (region.width, region.height) / size

    small = np.empty((size[1], size[0], len(page.channels)), np.float32)
    for _, piece in tiles(small.shape, max(_PIECE / step.max(), 1), 0):
        start, end = (np.round(corner + step * edge).astype(int) for edge in (piece[:2], piece[2:]))
        start = np.minimum(start, (level.width - 1, level.height - 1))
        source = Region(*start.tolist(), *np.maximum(end, start + 1).tolist()).within(level.whole)
        pixels = cv2.resize(
            as_floats(level.picture(source)), (piece.width, piece.height), interpolation=cv2.INTER_AREA
        )
        piece.of(small)[:] = np.atleast_3d(pixels)
    return small[..., 0] if len(page.channels) == 1 else small


def read_fused(planes: Sequence[StoredFrame], region: Region, longest: int | None = None) -> Image:
    """The same of the planes of a focus stack, as one sharp picture."""
    if longest and longest < max(region.width, region.height):
        return fused(read_region(plane, region, longest) for plane in planes)
    picture = np.empty((region.height, region.width, len(planes[0].channels)), np.float32)
    for _, piece in tiles(picture.shape, _PIECE, 0):
        own = piece.moved(region.left, region.top)
        wide = own.widened(FUSION_REACH).within(planes[0].whole)  # so that no seam shows
        piece.of(picture)[:] = np.atleast_3d(
            own.seen_from(wide).of(fused(read_region(one, wide) for one in planes))
        )
    return picture[..., 0] if len(planes[0].channels) == 1 else picture


def as_floats(pixels: Array) -> Image:
    """Integers are divided by their type's maximum."""
    if pixels.dtype.kind in "ui":
        return np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32, order="C")
    image = pixels.astype(np.float32, order="C", casting="same_kind")
    finite = np.isfinite(image)
    if not finite.all():
        if not finite.any():
            raise ValueError("none of its pixels is a number")
        image[~finite] = np.median(image[finite])  # in a frame, that is the background
    return image


def grey_if_colourless(pixels: Array) -> Array:
    if pixels.ndim == 2:
        return pixels
    # A few rows reveal nearly every coloured image, at a fraction of the cost of all of them.
    for rows in (pixels[::32], pixels):
        if not all(np.array_equal(rows[..., 0], rows[..., other], equal_nan=True) for other in (1, 2)):
            return pixels
    return np.ascontiguousarray(pixels[..., 0])
