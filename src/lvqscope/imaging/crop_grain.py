"""The pollen grain in a crop, which it may fill to the sides."""

import math
from functools import partial

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.crop_outline import off_centre, retrace, upright_ellipse
from lvqscope.imaging.objects import Detection
from lvqscope.imaging.outlines import measure
from lvqscope.imaging.scene import rescale
from lvqscope.imaging.windows import sample

_WORKING_SIZE = 96
_BLUR = 0.8
_COLOUR_WEIGHT, _SLOPE_WEIGHT = 3.0, 2.0
_STIFFNESS = 1.0
_AREA_WEIGHT, _AREA_LEVEL = 6.0, 0.35
_SEARCHES = (np.linspace(0.08, 1.3, 56), np.linspace(0.4, 1.6, 48))
_MARGIN = 0.8
"""Half the side of the second, closer look, in lengths of the grain."""


def locate_grain(image: Image) -> Detection:
    """Look at the whole crop, then at the grain's surroundings, so that spare background does not matter."""
    rough = _trace_grain(image)
    reach = _MARGIN * rough.length + 2
    left, top = (max(round(centre - reach), 0) for centre in (rough.x, rough.y))
    closer = image[top : math.ceil(rough.y + reach) + 1, left : math.ceil(rough.x + reach) + 1]
    if closer.size in (0, image.size):
        return rough
    return measure(_trace_grain(closer).outline + np.array([left, top], np.float32))


def _trace_grain(image: Image) -> Detection:
    zoom = max(_WORKING_SIZE / max(image.shape[:2]), 2 / min(image.shape[:2]))
    small = cv2.GaussianBlur(rescale(image, zoom), (0, 0), _BLUR)
    distance = off_centre(small.shape)
    nearness = np.exp(-0.5 * (distance / 0.45) ** 2)
    likeness = _grain_likeness(small, distance > 1.15, nearness)

    weights = likeness * nearness + 1e-9
    rows, columns = weights.shape
    x, y = np.average(range(columns), weights=weights.sum(0)), np.average(range(rows), weights=weights.sum(1))
    grain = upright_ellipse(float(x), float(y), columns, rows)
    for radii in _SEARCHES:
        grain = retrace(grain, radii, partial(_gains, likeness, radii), _STIFFNESS)
    return measure((grain.outline + 0.5) / np.float32(zoom) - 0.5)


def _grain_likeness(image: Image, corners: Array, nearness: Array) -> Array:
    """0 on plain background and 1 where lightness, colour or texture differ from it, in either direction.

    In a tight crop only the corners show background, and a clear grain differs from it only in its wall.
    """
    channels = np.atleast_3d(image)
    difference = channels - np.median(channels[corners], axis=0)
    lightness = difference @ np.full(channels.shape[2], 1 / channels.shape[2], np.float32)
    colour = np.einsum("ijk,ijk->ij", difference, difference) / channels.shape[2] - lightness**2
    slope = cv2.magnitude(*np.gradient(lightness))
    strength = np.sqrt(
        lightness**2 + _COLOUR_WEIGHT**2 * np.maximum(colour, 0) + (_SLOPE_WEIGHT * slope) ** 2
    )

    if not strength.any():
        return strength
    quiet = np.median(strength[corners])
    typical = np.average(strength, weights=strength * nearness)
    return np.tanh((np.maximum(strength - quiet, 0) / (0.6 * max(typical - quiet, quiet))) ** 2).astype(
        np.float32
    )


def _gains(likeness: Array, radii: Array, points: Array) -> Array:
    """A good edge has the grain ending there, and much grain but little background within it."""
    profiles = sample(likeness, points, cv2.BORDER_CONSTANT)
    step = radii[1] - radii[0]
    return -np.gradient(profiles, step, axis=1) + _AREA_WEIGHT * step * np.cumsum(
        profiles - _AREA_LEVEL, axis=1
    )
