"""The two papers' own features."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.pixels import to_grey
from lvqscope.features.catalogue import HARALICK_DISTANCES, PATCH_SHAPE
from lvqscope.features.haralick import haralick, quantise
from lvqscope.features.shape import shape_measures
from lvqscope.features.view import ObjectView, standardised
from lvqscope.features.zernike import zernike

_PATCH_MARGIN = 1.1


def patch(view: ObjectView) -> Array:
    """The object's own box, with room for its edge, resized to 19×35."""
    span = (_PATCH_MARGIN * max(view.detection.width, 1), _PATCH_MARGIN * max(view.detection.length, 1))
    return standardised(to_grey(view.window(PATCH_SHAPE, span))).ravel()


def classic(view: ObjectView) -> Array:
    levels = quantise(view.grey, view.mask)
    textures = [haralick(levels, distance) for distance in HARALICK_DISTANCES]
    shape = shape_measures(view.outline / view.object_length)
    return np.concatenate([*textures, zernike(levels)[1:], shape])
