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
from lvqscope.features.view import ObjectView, standardised

_SIGMAS = tuple(0.7 * 2**octave for octave in range(len(TEXTURE_SCALES)))
_FAINTEST = 1e-4


def texture(view: ObjectView) -> Array:
    """`catalogue.TEXTURE_MEASURES` for each scale and zone."""
    grey = standardised(view.grey, view.mask)
    depth = cv2.GaussianBlur(view.depth, (0, 0), 2)
    sums = np.zeros((len(_SIGMAS), len(TEXTURE_MEASURES), len(ZONES) + 1))
    for scale, sigma in enumerate(_SIGMAS):
        _add_responses(cv2.GaussianBlur(grey, (0, 0), sigma), sigma, depth, view.zones, sums[scale])
    areas = np.maximum(np.bincount(view.zones.ravel(), minlength=len(ZONES) + 1), 1)
    means = (sums / areas)[:, :, 1:].transpose(1, 0, 2)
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
    return np.stack(measures, axis=1).ravel()


@kernel
def _add_responses(image: Array, sigma: float, depth: Array, zones: Array, sums: Array) -> None:
    """Sum, by zone, derivatives that are multiplied by powers of `sigma` so that scales compare."""
    for row in range(1, image.shape[0] - 1):
        above, here, below = image[row - 1], image[row], image[row + 1]
        for column in range(1, image.shape[1] - 1):
            zone = zones[row, column]
            if zone == 0:
                continue
            left, right = column - 1, column + 1
            x = (here[right] - here[left]) * sigma / 2
            y = (below[column] - above[column]) * sigma / 2
            xx = (here[left] - 2 * here[column] + here[right]) * sigma**2
            yy = (above[column] - 2 * here[column] + below[column]) * sigma**2
            xy = (below[right] - below[left] - above[right] + above[left]) * sigma**2 / 4

            in_x = depth[row, right] - depth[row, left]
            in_y = depth[row + 1, column] - depth[row - 1, column]
            norm = math.sqrt(in_x**2 + in_y**2) + 1e-6
            in_x, in_y = in_x / norm, in_y / norm

            # The sum and the difference of the Hessian's eigenvalues.
            laplacian = xx + yy
            stretch = math.sqrt((xx - yy) ** 2 + 4 * xy**2)
            bend_squared = laplacian**2 + stretch**2
            sums[0, zone] += math.sqrt(bend_squared)
            sums[1, zone] += math.sqrt(x**2 + y**2)
            sums[2, zone] += abs(x * in_y - y * in_x)
            sums[3, zone] += x * in_x + y * in_y
            sums[4, zone] += laplacian
            sums[5, zone] += max(laplacian - stretch, 0.0)
            sums[6, zone] += max(-laplacian - stretch, 0.0)
            sums[7, zone] += bend_squared
            sums[8, zone] += abs(xx * in_x**2 + 2 * xy * in_x * in_y + yy * in_y**2)
