"""Lightness and colour against the object's own background, so that lamp and white balance cancel."""

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.features.catalogue import COLOUR_PERCENTILES, PROFILE_SLICES, ZONES
from lvqscope.features.view import ObjectView

# Columns: the mean of the channels, red against green, blue against both.
_OPPONENTS = np.array([[1 / 3, 1, -0.5], [1 / 3, -1, -0.5], [1 / 3, 0, 1]], np.float32)
_LIGHTNESS_ONLY = np.array([[1, 0, 0]], np.float32)


def colour(view: ObjectView) -> Array:
    """The mean in each zone, then percentiles and the spread over the whole object."""
    zones = view.zones[::2, ::2]
    pixels = _against_background(view, view.square[::2, ::2])
    means = [cv2.mean(pixels, (zones == zone + 1).view(np.uint8))[:3] for zone in range(len(ZONES))]
    inside = np.sort(pixels[zones > 0] if zones.any() else pixels[0], axis=0)
    percentiles = inside[np.array(COLOUR_PERCENTILES) * len(inside) // 100]
    return np.vstack([means, percentiles, np.sqrt(inside.std(axis=0))]).ravel()


def profile(view: ObjectView) -> Array:
    """The mean in each slice of a strip along the axis, from behind the object to just before it."""
    span = (0.6 * max(view.detection.width, 1), 1.4 * max(view.detection.length, 1))
    return _against_background(view, view.window((3, PROFILE_SLICES), span)).mean(axis=0).ravel()


def _against_background(view: ObjectView, window: Image) -> Array:
    """Three opponent channels of log(pixel / background). Grey images have zeros for the two colours."""
    background = np.median(np.atleast_3d(view.square)[::3, ::3][view.depth[::3, ::3] < -2], axis=0)
    # The floor keeps the ratio finite, and its noise small, where the background or the object is black.
    floor = 0.1 * max(cv2.mean(view.grey, view.mask)[0], float(background.mean()), 0.0) or 1.0
    ratios = (np.maximum(np.atleast_3d(window), 0) + floor) / (np.maximum(background, 0) + floor)
    return np.log(ratios) @ (_OPPONENTS if window.ndim == 3 else _LIGHTNESS_ONLY)
