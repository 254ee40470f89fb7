"""Pictures to keep: frames with their objects outlined by class, and each object cut out."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

import cv2
import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D

from lvqscope.core.arrays import Array, Image
from lvqscope.io.figures import COLOURS, GREY, figure, png
from lvqscope.io.pictures import stretched

Colour: TypeAlias = tuple[float, float, float]
"""Red, green and blue, from 0 to 1."""

REJECTED: Colour = to_rgb(GREY)
_DISTINCT = COLOURS[:6]  # the rest are black and grey
_GOLDEN_STEP = 0.381966
_LINE_WIDTH = 0.04
_CROP_MARGIN = 0.2
"""Both in the object's own extent."""
_SUBPIXEL_BITS = 4


def class_colours(classes: Sequence[str]) -> dict[str, Colour]:
    if len(classes) <= len(_DISTINCT):
        return dict(zip(classes, map(to_rgb, _DISTINCT), strict=False))
    return {name: to_rgb(mpl.colormaps["hsv"](row * _GOLDEN_STEP % 1)) for row, name in enumerate(classes)}


def legend(colours: Mapping[str, Colour]) -> bytes:
    entries = [*colours.items(), ("rejected", REJECTED)]
    with figure(0.8 + 0.09 * max(len(name) for name, _ in entries), 0.2 + 0.21 * len(entries)) as drawing:
        lines = [Line2D([], [], color=colour, linewidth=4) for _, colour in entries]
        drawing.legend(lines, [name for name, _ in entries], loc="center left")
        return png(drawing)


def as_bytes(pixels: Image) -> Array:
    """An 8-bit frame as it was stored. Any other is stretched to that range."""
    levels = 255 * pixels[:: max(len(pixels) // 64, 1)]
    is_8_bit = pixels.min() >= 0 and pixels.max() <= 1 and np.abs(levels - levels.round()).max() < 1e-3
    return np.round(255 * pixels).astype(np.uint8) if is_8_bit else stretched(pixels)


def overlay(picture: Array, outlines: Array, colours: Sequence[Colour]) -> Array:
    drawn = picture.copy() if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)
    for outline, colour in zip(outlines, colours, strict=True):
        corners = np.round(outline * 2**_SUBPIXEL_BITS).astype(np.int32)
        width = 1 if colour == REJECTED else int(np.clip(_LINE_WIDTH * np.ptp(outline, axis=0).max(), 1, 6))
        cv2.polylines(
            drawn, [corners], True, [255 * part for part in colour], width, cv2.LINE_AA, _SUBPIXEL_BITS
        )
    return drawn


def crop(picture: Array, outline: Array) -> Array:
    """The picture's own pixels around an outline, neither turned nor resized."""
    margin = _CROP_MARGIN * np.ptp(outline, axis=0).max()
    left, top = np.maximum(outline.min(axis=0) - margin, 0).astype(int)
    right, bottom = (outline.max(axis=0) + margin).astype(int) + 2
    return picture[top:bottom, left:right]
