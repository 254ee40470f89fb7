"""The object in a crop, which it may fill to the sides, whatever its size and polarity."""

import math
from functools import partial

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import measure
from lvqscope.core.pixels import rescale, values_at
from lvqscope.detectors.rules.crop_outline import CORNERS_BEYOND, off_centre, retrace, upright_ellipse

_WORKING_SIZE = 84
_BLUR = 0.8
_COLOUR_WEIGHT, _SLOPE_WEIGHT = 3.0, 2.0
_AREA_WEIGHT, _AREA_LEVEL = 6.0, 0.35
_SEARCHES = ((np.linspace(0.08, 1.3, 56), 3.0), (np.linspace(0.4, 1.6, 48), 1.0))
"""Radii and stiffness: stiff and wide to get past neighbours, then supple to reach corners."""
_START_CENTRING, _TYPICAL_CENTRING = 15, 2.5
"""How fast a pixel's say falls with its squared distance from the middle."""
_LIKENESS_STEEPNESS = 3
_CLOSE_LOOK = 0.8
"""Half the side of the second look, in lengths of the grain."""


def locate_object(image: Image) -> Detection:
    """Look at the whole crop, then at the grain on a scale of its own, so that framing does not matter."""
    rough = _trace_grain(image, max(image.shape[:2]))
    reach = _CLOSE_LOOK * rough.length + 2
    left, top = (max(round(centre - reach), 0) for centre in (rough.x, rough.y))
    closer = image[top : math.ceil(rough.y + reach) + 1, left : math.ceil(rough.x + reach) + 1]
    outline = _trace_grain(closer, max(rough.length, max(closer.shape[:2]) / 2)).outline
    return measure(outline + np.array([left, top], np.float32))


def _trace_grain(image: Image, extent: float) -> Detection:
    """Work on a copy in which `extent` pixels become `_WORKING_SIZE`."""
    zoom = max(_WORKING_SIZE / extent, 2 / min(image.shape[:2]))
    small = cv2.GaussianBlur(rescale(image, zoom), (0, 0), _BLUR)
    distance = off_centre(small.shape)
    likeness = _grain_likeness(small, distance)

    # Start among the grain-like pixels nearest the middle.
    weights = (likeness + 1e-12) * np.exp(-_START_CENTRING * distance**2)
    rows, columns = weights.shape
    x, y = np.average(range(columns), weights=weights.sum(0)), np.average(range(rows), weights=weights.sum(1))
    grain = upright_ellipse(float(x), float(y), columns, rows)
    for radii, stiffness in _SEARCHES:
        grain = retrace(grain, radii, partial(_gains, likeness, radii), stiffness)
    return measure((grain.outline + 0.5) / np.float32(zoom) - 0.5)


def _grain_likeness(image: Image, distance: Array) -> Array:
    """0 on plain background and 1 where lightness, colour or texture differ from it, in either direction.

    In a tight crop only the corners show background, and a clear grain differs from it only in its wall.
    """
    channels, corners = np.atleast_3d(image), distance > CORNERS_BEYOND
    difference = channels - np.median(channels[corners], axis=0)
    mean_of_channels = np.full(channels.shape[2], 1 / channels.shape[2], np.float32)
    lightness = difference @ mean_of_channels
    colour_squared = np.maximum(difference**2 @ mean_of_channels - lightness**2, 0)
    slope = cv2.magnitude(*np.gradient(lightness))
    strength = np.sqrt(lightness**2 + _COLOUR_WEIGHT**2 * colour_squared + (_SLOPE_WEIGHT * slope) ** 2)
    if not strength.any():
        return strength

    quiet = np.median(strength[corners])
    typical = np.average(strength, weights=strength * np.exp(-_TYPICAL_CENTRING * distance**2))
    excess = np.maximum(strength - quiet, 0) / max(typical - quiet, quiet)
    return np.tanh(_LIKENESS_STEEPNESS * excess**2).astype(np.float32)


def _gains(likeness: Array, radii: Array, points: Array) -> Array:
    """A good edge has the grain ending there, and much grain but little background within it."""
    profiles = values_at(likeness, points)
    step = radii[1] - radii[0]
    area = step * np.cumsum(profiles - _AREA_LEVEL, axis=1)
    return _AREA_WEIGHT * area - np.gradient(profiles, step, axis=1)
