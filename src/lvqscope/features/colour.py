"""Lightness and colour against the object's own background, so that lamp and white balance cancel."""

from collections.abc import Sequence

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image, median
from lvqscope.core.windows import aligned_window
from lvqscope.features.catalogue import COLOUR_PERCENTILES, PROFILE_SLICES, ZONES
from lvqscope.features.view import ObjectView, Views

# Columns: the mean of the channels, red against green, blue against both.
_OPPONENTS = np.array([[1 / 3, 1, -0.5], [1 / 3, -1, -0.5], [1 / 3, 0, 1]], np.float32)
_LIGHTNESS_ONLY = np.array([[1, 0, 0]], np.float32)


def colour(views: Views) -> Array:
    """The mean in each zone, then percentiles and the spread over the whole object."""
    rows, squares = [], _against_background(views, [view.thinned_square(2) for view in views])
    for view, pixels in zip(views, squares, strict=True):
        zones = view.zones[::2, ::2]
        means = [cv2.mean(pixels, (zones == zone + 1).view(np.uint8))[:3] for zone in range(len(ZONES))]
        inside = np.sort(_channels(pixels, zones > 0) if zones.any() else pixels[0].T)
        percentiles = inside[:, np.array(COLOUR_PERCENTILES) * inside.shape[1] // 100].T
        rows.append(np.concatenate([means, percentiles, [np.sqrt(inside.std(axis=1))]], axis=None))
    return np.array(rows)


def profile(views: Views) -> Array:
    """The mean in each slice of a strip along the axis, from behind the object to just before it."""
    return _against_background(views, [*map(_strip, views)]).mean(axis=1).reshape(len(views), -1)


def _strip(view: ObjectView) -> Image:
    span = (0.6 * max(view.detection.width, 1), 1.4 * max(view.detection.length, 1))
    return aligned_window(view.image, view.detection, (3, PROFILE_SLICES), span)


def _against_background(views: Views, windows: Sequence[Image]) -> Array:
    """Three opponent channels of log(pixel / background). Grey images have zeros for the two colours."""
    backgrounds = np.array(
        [median(_channels(view.thinned_square(3), view.depth[::3, ::3] < -2)) for view in views]
    )
    # The floor keeps the ratio finite, and its noise small, where the background or the object is black.
    brightness = np.maximum([cv2.mean(view.grey, view.mask)[0] for view in views], backgrounds.mean(axis=1))
    floors = np.where(brightness > 0, 0.1 * brightness, 1).astype(np.float32)[:, None]
    opponents = _OPPONENTS if views[0].image.ndim == 3 else _LIGHTNESS_ONLY

    def opponent_logs(values: Array) -> Array:
        logs = np.log(np.maximum(values.reshape(len(views), -1), 0) + floors)
        return logs.reshape(len(views), -1, len(opponents)) @ opponents

    ratios = opponent_logs(np.array(windows)) - opponent_logs(backgrounds)
    return ratios.reshape(len(views), *windows[0].shape[:2], -1)


def _channels(picture: Image, chosen: Array) -> Array:
    """(channels, pixels)"""
    return np.ascontiguousarray(picture.reshape(chosen.size, -1).take(np.flatnonzero(chosen), axis=0).T)
