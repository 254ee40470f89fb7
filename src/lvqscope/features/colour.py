"""Lightness and colour against the object's own background, so that lamp and white balance cancel."""

from collections.abc import Sequence

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image, median
from lvqscope.core.jit import kernel
from lvqscope.core.windows import aligned_window
from lvqscope.features.catalogue import COLOUR_PERCENTILES, PROFILE_SLICES, ZONES
from lvqscope.features.view import ObjectView, Views

# Columns: the mean of the channels, red against green, blue against both.
_OPPONENTS = np.array([[1 / 3, 1, -0.5], [1 / 3, -1, -0.5], [1 / 3, 0, 1]], np.float32)
_LIGHTNESS_ONLY = np.array([[1, 0, 0]], np.float32)
_ZONE_COUNT = len(ZONES)


def colour(views: Views) -> Array:
    """The mean in each zone, then percentiles and the spread over the whole object."""
    squares = _against_background(views, [view.thinned_square(2) for view in views])
    measures = np.empty((len(views), len(ZONES) + len(COLOUR_PERCENTILES) + 1, squares.shape[-1]))
    for view, pixels, own in zip(views, squares, measures, strict=True):
        zones = np.ascontiguousarray(view.zones[::2, ::2])
        inside = _channels(pixels, zones > 0) if zones.any() else pixels[0].T.copy()
        inside.sort()
        _summarise(pixels, zones, inside, own)
    return measures.reshape(len(views), -1)


@kernel
def _summarise(pixels: Array, zones: Array, ordered: Array, measures: Array) -> None:
    """`ordered` has the object's values, ascending, in a row for each channel."""
    channels, count = ordered.shape
    sums, sizes = np.zeros((_ZONE_COUNT + 1, channels)), np.zeros(_ZONE_COUNT + 1)
    for row in range(len(zones)):
        for column in range(zones.shape[1]):
            zone = zones[row, column]
            if zone:
                sizes[zone] += 1
                for channel in range(channels):
                    sums[zone, channel] += pixels[row, column, channel]
    for channel in range(channels):
        for zone in range(_ZONE_COUNT):
            measures[zone, channel] = sums[zone + 1, channel] / max(sizes[zone + 1], 1)
        for place, rank in enumerate(COLOUR_PERCENTILES):
            measures[_ZONE_COUNT + place, channel] = ordered[channel, rank * count // 100]
        mean = variance = 0.0
        for index in range(count):
            mean += ordered[channel, index] / count
        for index in range(count):
            variance += (ordered[channel, index] - mean) ** 2 / count
        measures[-1, channel] = variance**0.25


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
