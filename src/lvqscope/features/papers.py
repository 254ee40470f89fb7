"""The two papers' own features."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.features.catalogue import HARALICK_DISTANCES, PATCH_SHAPE
from lvqscope.features.haralick import haralick, quantise
from lvqscope.features.shape import shape_measures
from lvqscope.features.view import ObjectView, Views, standardised
from lvqscope.features.zernike import zernike

_PATCH_MARGIN = 1.1


def patch(view: ObjectView) -> Array:
    """The object's own box, with room for its edge, resized to 19×35."""
    span = (_PATCH_MARGIN * max(view.detection.width, 1), _PATCH_MARGIN * max(view.detection.length, 1))
    return standardised(view.grey_window(PATCH_SHAPE, span)).ravel()


def classic(views: Views) -> Array:
    levels = quantise(
        np.array([view.standard_grey for view in views]), np.array([view.mask for view in views])
    )
    textures = [[haralick(each, distance) for each in levels] for distance in HARALICK_DISTANCES]
    shapes = shape_measures(np.array([view.outline for view in views]) / views[0].object_length)
    return np.hstack([*textures, zernike(levels)[:, 1:], shapes])
