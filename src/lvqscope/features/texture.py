"""Gaussian derivatives at four scales, summarised by zone.

Directions are taken against the outline, not the image, so a turn of the object changes nothing, and
a wall's layers differ from its radial rods.
"""

import math

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.jit import kernel
from lvqscope.features.catalogue import TEXTURE_MEASURES, TEXTURE_SCALES, ZONES
from lvqscope.features.view import SQUARE, Views

_SIGMAS = tuple(0.7 * 2**octave for octave in range(len(TEXTURE_SCALES)))
_FAINTEST = 1e-4


def texture(views: Views) -> Array:
    """`catalogue.TEXTURE_MEASURES` for each scale and zone."""
    places, normals = np.empty(SQUARE**2, np.uint32), np.empty((2, SQUARE**2), np.float32)
    ends = np.zeros((len(views), len(ZONES) + 1), np.intp)
    sums = np.zeros((len(views), len(_SIGMAS), len(TEXTURE_MEASURES), len(ZONES)))
    for view, own_ends, own_sums in zip(views, ends, sums, strict=True):
        _list_by_zone(view.zones, cv2.GaussianBlur(view.depth, (0, 0), 2), places, normals, own_ends)
        derivatives = np.empty((5, own_ends[-1]), np.float32)
        for sigma, at_scale in zip(_SIGMAS, own_sums, strict=True):
            _differentiate(
                cv2.GaussianBlur(view.standard_grey, (0, 0), sigma).ravel(), sigma, places, derivatives
            )
            _sum_by_zone(derivatives, normals, own_ends, at_scale)
    means = np.moveaxis(sums / np.maximum(np.diff(ends), 1)[:, None, None], 2, 0)
    bend, slope, around, inward, laplacian, dark, bright, bend_squared, layering = means
    bend, slope = bend + _FAINTEST, slope + _FAINTEST
    measures = [
        np.log(bend),
        np.log(slope / bend),
        around / slope,
        inward / slope,
        laplacian / bend,
        dark / bend,
        bright / bend,
        np.log((np.sqrt(bend_squared) + _FAINTEST) / bend),
        layering / bend,
    ]
    return np.stack(measures, axis=2).reshape(len(views), -1)


@kernel
def _list_by_zone(zones: Array, depth: Array, places: Array, normals: Array, ends: Array) -> None:
    """The object's pixels, zone after zone, with the inward direction at each. Sums then run in vectors."""
    count = 0
    for zone in range(1, len(ends)):
        for row in range(1, SQUARE - 1):
            for column in range(1, SQUARE - 1):
                if zones[row, column] == zone:
                    places[count] = row * SQUARE + column
                    normals[0, count] = depth[row, column + 1] - depth[row, column - 1]
                    normals[1, count] = depth[row + 1, column] - depth[row - 1, column]
                    count += 1
        ends[zone] = count
    in_x, in_y = normals[0], normals[1]
    for index in range(count):
        norm = math.sqrt(in_x[index] ** 2 + in_y[index] ** 2) + np.float32(1e-6)
        in_x[index] /= norm
        in_y[index] /= norm


@kernel
def _differentiate(image: Array, sigma: float, places: Array, derivatives: Array) -> None:
    """By x, y, xx, yy and xy, multiplied by powers of `sigma` so that scales compare."""
    first, second, mixed = np.float32(sigma / 2), np.float32(sigma**2), np.float32(sigma**2 / 4)
    one, row = np.uint32(1), np.uint32(SQUARE)  # unsigned indices need no check for wrapping
    for index in range(derivatives.shape[1]):
        here = places[index]
        above, below, twice = here - row, here + row, image[here] + image[here]
        derivatives[0, index] = (image[here + one] - image[here - one]) * first
        derivatives[1, index] = (image[below] - image[above]) * first
        derivatives[2, index] = (image[here - one] + image[here + one] - twice) * second
        derivatives[3, index] = (image[above] + image[below] - twice) * second
        derivatives[4, index] = (
            image[below + one] - image[below - one] - image[above + one] + image[above - one]
        ) * mixed


@kernel
def _sum_by_zone(derivatives: Array, normals: Array, ends: Array, sums: Array) -> None:
    zero, two = np.float32(0), np.float32(2)
    for zone in range(len(ends) - 1):
        bends = slopes = around = inward = laplacians = dark = bright = squares = layering = zero
        for index in range(np.uint32(ends[zone]), np.uint32(ends[zone + 1])):
            x, y, in_x, in_y = (
                derivatives[0, index],
                derivatives[1, index],
                normals[0, index],
                normals[1, index],
            )
            xx, yy, twice_xy = derivatives[2, index], derivatives[3, index], two * derivatives[4, index]
            # The sum and the difference of the Hessian's eigenvalues.
            laplacian = xx + yy
            stretch = math.sqrt((xx - yy) * (xx - yy) + twice_xy * twice_xy)
            bend_squared = laplacian * laplacian + stretch * stretch
            bends += math.sqrt(bend_squared)
            slopes += math.sqrt(x * x + y * y)
            around += abs(x * in_y - y * in_x)
            inward += x * in_x + y * in_y
            laplacians += laplacian
            dark += max(laplacian - stretch, zero)
            bright += max(-laplacian - stretch, zero)
            squares += bend_squared
            layering += abs(xx * in_x * in_x + twice_xy * in_x * in_y + yy * in_y * in_y)
        for measure, total in enumerate(
            (bends, slopes, around, inward, laplacians, dark, bright, squares, layering)
        ):
            sums[measure, zone] = total
