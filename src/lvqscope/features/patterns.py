"""Local binary patterns: how often a pixel is a spot, a line's end, an edge or a corner."""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import to_grey
from lvqscope.features.catalogue import PATTERN_NEIGHBOURS, PATTERN_RADII
from lvqscope.features.view import SQUARE, ObjectView, standardised

_CLOSE_UP_DISK = cv2.circle(np.zeros((SQUARE, SQUARE), np.uint8), (SQUARE // 2,) * 2, SQUARE // 2 - 4, 1, -1)
_TIE = 1e-3
"""Differences below this many standard deviations are rounding, not pattern."""


def patterns(view: ObjectView) -> Array:
    """Square roots of the patterns' shares in the whole object, then in its middle at twice the scale."""
    close_up = to_grey(view.window((SQUARE, SQUARE), (view.square_span / 2,) * 2))
    pictures = {"whole": (view.grey, view.mask), "close_up": (close_up, _CLOSE_UP_DISK)}
    shares = []
    for name, radii in PATTERN_RADII.items():
        grey, mask = pictures[name]
        grey = standardised(grey, mask)
        for radius in radii:
            shares.append(pattern_shares(cv2.GaussianBlur(grey, (0, 0), 0.45 * radius), mask, radius))
    return np.sqrt(np.concatenate(shares))


def pattern_shares(grey: Array, mask: Array, radius: float) -> Array:
    """The shares of pixels with 0 to 8 brighter neighbours in one arc, then of those with more arcs."""
    rows, columns = grey.shape
    threshold = grey + _TIE
    codes = np.zeros(grey.shape, np.uint8)
    for neighbour in range(PATTERN_NEIGHBOURS):
        turn = neighbour * math.tau / PATTERN_NEIGHBOURS
        centre = ((columns - 1) / 2 + radius * math.cos(turn), (rows - 1) / 2 + radius * math.sin(turn))
        brighter = cv2.getRectSubPix(grey, (columns, rows), centre) > threshold
        codes += brighter * np.uint8(1 << neighbour)
    counts = cv2.calcHist([codes], [0], mask, [len(_KINDS)], [0, len(_KINDS)]).ravel()
    return np.bincount(_KINDS, counts) / (counts.sum() or 1)


def _kind(code: int) -> int:
    turned = code >> 1 | (code & 1) << (PATTERN_NEIGHBOURS - 1)
    return code.bit_count() if (code ^ turned).bit_count() <= 2 else PATTERN_NEIGHBOURS + 1


_KINDS = np.array([_kind(code) for code in range(2**PATTERN_NEIGHBOURS)])
