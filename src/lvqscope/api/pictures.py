"""Pictures to keep: frames with their objects outlined by class, and each object cut out."""

import colorsys
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import cv2
import numpy as np
from PIL.ImageColor import getrgb

from lvqscope.api.findings import object_classes
from lvqscope.api.prediction import Predictions
from lvqscope.core.arrays import Array, Image
from lvqscope.core.frames import Region
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.io.figures import COLOURS, GREY, figure, png
from lvqscope.io.pictures import stretched

Colour: TypeAlias = tuple[float, float, float]
"""Red, green and blue, from 0 to 1."""


def _colour(code: str) -> Colour:
    red, green, blue, *_ = getrgb(code)
    return red / 255, green / 255, blue / 255


REJECTED = _colour(GREY)
_UNCLASSIFIED = "unlabelled"
_NO_REAL_CLASS = (NOT_AN_OBJECT, UNKNOWN_CLASS)  # these get the last colours, which are the least distinct
_DISTINCT = COLOURS[:6]  # the rest are black and grey
_GOLDEN_STEP = 0.381966
_LINE_WIDTH = 0.04
_CROP_MARGIN = 0.2
"""Both in the object's own extent."""
_SUBPIXEL_BITS = 4


def class_colours(classes: Sequence[str]) -> dict[str, Colour]:
    if len(classes) <= len(_DISTINCT):
        return dict(zip(classes, map(_colour, _DISTINCT), strict=False))
    return {name: colorsys.hsv_to_rgb(row * _GOLDEN_STEP % 1, 1, 1) for row, name in enumerate(classes)}


def outline_classes(accepted: Array, predictions: Predictions | None) -> tuple[Array, dict[str, Colour]]:
    """Each found object's class, which is empty for a rejected one, and each class's colour."""
    named = object_classes(accepted.sum(), predictions)
    classes = np.full(len(accepted), "", dtype=object)
    classes[accepted] = np.where(named == "", _UNCLASSIFIED, named)
    known = {*classes[accepted], *(predictions.samples["class"] if predictions else ())}
    return classes, class_colours(sorted(known, key=lambda name: (name in _NO_REAL_CLASS, name)))


def legend(colours: Mapping[str, Colour]) -> bytes:
    from matplotlib.lines import Line2D  # slow to load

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


def crop_region(outline: Array) -> Region:
    """The frame's own pixels around an outline, neither turned nor resized."""
    margin = _CROP_MARGIN * np.ptp(outline, axis=0).max()
    first, last = np.maximum(outline.min(axis=0) - margin, 0), outline.max(axis=0) + margin + 2
    return Region(*first.astype(int).tolist(), *last.astype(int).tolist())
