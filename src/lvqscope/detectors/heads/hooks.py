"""The apical hook of rodents' heads, which is too thin, pale and bent for the traced outline to follow."""

import math
from collections.abc import Iterable

import cv2
import numpy as np
from skimage.segmentation import clear_border

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import axes, mask_of_outline, measure, moved, outline_of_mask
from lvqscope.core.pixels import disc
from lvqscope.detectors.heads.contrast import contrast_of

# In lengths of the head as it was traced.
_REACH = 1.2
"""From the centre. What goes on further is a tail or a neighbour."""
_SLOPE_WIDTH = 0.06
_THINNEST = 0.02
"""What is thinner is only a seam between the traced outline and the head's edge."""
_LEAST_BEND = 0.12
"""How far the tip lies beside the head's axis. The stump of a midpiece lies on it."""
_LEAST_TIP = 0.58
"""How far the tip lies from the centre."""

_PALEST = 0.16
"""As a share of the head's contrast."""
_HALFWAY = 0.45
_WINDOW = 161


def with_hook(signal: Array, head: Detection) -> Detection | None:
    """The head together with its hook; None if it has none."""
    zoom = (_WINDOW - 1) / (2 * _REACH * head.length)
    corner = np.array([head.x, head.y]) - _REACH * head.length
    to_window = zoom * np.column_stack([np.eye(2), -corner])
    window = cv2.warpAffine(signal, to_window, (_WINDOW, _WINDOW))
    body = mask_of_outline((head.outline - corner) * zoom, window.shape)

    # Each edge is drawn halfway up its own slope, so that the head's glow stays out.
    halfway = _HALFWAY * cv2.dilate(window, _disc(_SLOPE_WIDTH))
    solid = window > np.maximum(halfway, _PALEST * contrast_of(signal, head))
    outside = cv2.morphologyEx((solid & (body == 0)).view(np.uint8), cv2.MORPH_OPEN, _disc(_THINNEST))
    pieces = clear_border(cv2.connectedComponents(outside)[1])
    attached = np.setdiff1d(pieces[cv2.dilate(body, _disc(_SLOPE_WIDTH)) > 0], 0)
    if attached.size:
        largest = attached[np.bincount(pieces.ravel())[attached].argmax()]
        body = cv2.morphologyEx(body | (pieces == largest), cv2.MORPH_CLOSE, _disc(_SLOPE_WIDTH))
    whole = moved(measure(outline_of_mask(body) / np.float32(zoom)), *corner)
    return whole if _has_bent_tip(whole.outline, head) else None


def mostly_hooked(heads: Iterable[tuple[Array, Detection]]) -> bool:
    """Of heads with their signals. A single one proves nothing, as a bent neck looks much the same."""
    hooked = [with_hook(signal, head) is not None for signal, head in heads]
    return sum(hooked) > max(len(hooked) / 2, 1)


def _has_bent_tip(outline: Array, head: Detection) -> bool:
    points = (outline - np.array([head.x, head.y])) @ axes(head.angle).T / head.length
    along, across = np.abs(points[np.hypot(*points.T).argmax()])
    return math.hypot(along, across) > _LEAST_TIP and along > across > _LEAST_BEND


def _disc(radius: float) -> Array:
    """`radius` is in head lengths."""
    return disc(radius * _WINDOW / (2 * _REACH))
