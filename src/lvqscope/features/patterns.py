"""Local binary patterns: how often a pixel is a spot, a line's end, an edge or a corner."""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel
from lvqscope.features.catalogue import PATTERN_NEIGHBOURS, PATTERN_RADII
from lvqscope.features.view import SQUARE, ObjectView, standardised

_CLOSE_UP_DISK = cv2.circle(np.zeros((SQUARE, SQUARE), np.uint8), (SQUARE // 2,) * 2, SQUARE // 2 - 4, 1, -1)
_TIE = 1e-3
"""Differences below this many standard deviations are rounding, not pattern."""


def patterns(view: ObjectView) -> Array:
    """Square roots of the patterns' shares in the whole object, then in its middle at twice the scale."""
    close_up = standardised(view.grey_window((SQUARE, SQUARE), (view.square_span / 2,) * 2), _CLOSE_UP_DISK)
    pictures = {"whole": (view.standard_grey, view.mask), "close_up": (close_up, _CLOSE_UP_DISK)}
    shares = []
    for name, radii in PATTERN_RADII.items():
        grey, mask = pictures[name]
        for radius in radii:
            shares.append(pattern_shares(cv2.GaussianBlur(grey, (0, 0), 0.45 * radius), mask, radius))
    return np.sqrt(np.concatenate(shares))


def pattern_shares(grey: Array, mask: Array, radius: float) -> Array:
    """The shares of pixels with 0 to 8 brighter neighbours in one arc, then of those with more arcs."""
    rim = math.ceil(radius) + 1
    codes = np.zeros(grey.shape, np.uint8)
    _encode(cv2.copyMakeBorder(grey, rim, rim, rim, rim, cv2.BORDER_REPLICATE), rim, float(radius), codes)
    return _shares(codes, mask, _KINDS, np.zeros((2, PATTERN_NEIGHBOURS + 2), np.int32))


@kernel
def _shares(codes: Array, mask: Array, kinds: Array, counts: Array) -> Array:
    """Even and odd columns have a row of `counts` each, so that one addition need not wait for the last."""
    for row in range(len(codes)):
        for column in range(codes.shape[1]):
            counts[column & 1, kinds[codes[row, column]]] += mask[row, column]
    shares, total = np.empty(counts.shape[1]), 0
    for kind in range(len(shares)):
        total += counts[0, kind] + counts[1, kind]
    for kind in range(len(shares)):
        shares[kind] = (counts[0, kind] + counts[1, kind]) / max(total, 1)
    return shares


@kernel
def _encode(padded: Array, rim: int, radius: float, codes: Array) -> None:
    """Set a bit for each neighbour that is brighter. Neighbours are interpolated between four pixels."""
    for neighbour in range(PATTERN_NEIGHBOURS):
        turn, bit = neighbour * math.tau / PATTERN_NEIGHBOURS, np.uint8(1 << neighbour)
        x, y = rim + round(radius * math.cos(turn), 12), rim + round(radius * math.sin(turn), 12)
        left, top = int(x), int(y)
        right, down = np.float32(x - left), np.float32(y - top)
        for row in range(len(codes)):
            centres, own = padded[row + rim, rim:], codes[row]
            upper, lower = padded[row + top, left:], padded[row + top + 1, left:]
            if right == 0 and down == 0:  # as half of the neighbours are, at half the cost
                for column in range(len(own)):
                    own[column] |= bit if upper[column] > centres[column] + np.float32(_TIE) else np.uint8(0)
                continue
            for column in range(len(own)):
                above = upper[column] + right * (upper[column + 1] - upper[column])
                below = lower[column] + right * (lower[column + 1] - lower[column])
                is_brighter = above + down * (below - above) > centres[column] + np.float32(_TIE)
                own[column] |= bit if is_brighter else np.uint8(0)


def _kind(code: int) -> int:
    turned = code >> 1 | (code & 1) << (PATTERN_NEIGHBOURS - 1)
    return code.bit_count() if (code ^ turned).bit_count() <= 2 else PATTERN_NEIGHBOURS + 1


_KINDS = np.array([_kind(code) for code in range(2**PATTERN_NEIGHBOURS)], np.uint8)
