"""Haralick and Zernike features of objects in 96×96 pixels, against mahotas and cp_measure.

Our time is that of `extract`, which also aligns each object, quantises it and measures its shape. The peers
are handed the finished 32 grey levels, which suit them better than their usual 256, and cp_measure gets all
the objects in one call.
"""

from collections.abc import Iterator

import cv2
import mahotas.features
import numpy as np
from cp_measure.core.numba.measureobjectintensitydistribution import get_radial_zernikes
from cp_measure.core.numba.measuretexture import get_texture

from benchmarks.speed.race import Race, in_turns, side
from lvqscope.core.arrays import Array
from lvqscope.detectors.rules.crop_outline import upright_ellipse
from lvqscope.features.catalogue import (
    HARALICK_DISTANCES,
    HARALICK_STATISTICS,
    SHAPE_MEASURES,
    ZERNIKE_DEGREE,
)
from lvqscope.features.extract import extract
from lvqscope.features.haralick import quantise
from lvqscope.features.view import SQUARE, ObjectView

_OBJECTS = 50
_WORK = "Haralick and Zernike, 96×96"
_STATISTICS = len(HARALICK_STATISTICS)


def races() -> Iterator[Race]:
    noise = np.random.default_rng(0).random((SQUARE * _OBJECTS, SQUARE), np.float32)
    image = cv2.GaussianBlur(noise, (0, 0), 1.5)
    length = 87
    grains = [upright_ellipse(47.5, 47.5 + SQUARE * row, length, 84) for row in range(_OBJECTS)]
    views = [ObjectView(image, image, grain, length) for grain in grains]
    levels = [quantise(view.standard_grey, view.mask) for view in views]
    mosaic = np.vstack(levels)
    labels = np.vstack([view.mask * np.int32(row + 1) for row, view in enumerate(views)])

    def ours() -> Array:
        return extract(image, grains, length, ["classic"])["classic"][:, : -len(SHAPE_MEASURES)]

    def with_mahotas() -> Array:
        return np.array([_mahotas(picture) for picture in levels])

    def with_cp_measure() -> Array:
        get_radial_zernikes(labels, mosaic.astype(np.float32), ZERNIKE_DEGREE)
        textures = [list(get_texture(labels, mosaic, distance).values()) for distance in HARALICK_DISTANCES]
        return np.hstack([np.reshape(each, (4, _STATISTICS, _OBJECTS)).mean(axis=0).T for each in textures])

    times = in_turns(side(ours), side(with_mahotas), side(with_cp_measure))
    seconds, mahotas_seconds, cp_measure_seconds = np.divide(times, _OBJECTS)
    values = ours()
    gap = _largest_gap(values, with_mahotas())
    agreement = f"all 50 values within {gap:.0e}"
    yield Race(_WORK, "mahotas", seconds, mahotas_seconds, 8, agreement, gap < 1e-5)

    # cp_measure defines the difference variance and the Zernike moments' disk in other ways.
    theirs = with_cp_measure()
    shared = np.flatnonzero(np.array(HARALICK_STATISTICS * len(HARALICK_DISTANCES)) != "difference_variance")
    gap = _largest_gap(values[:, shared], theirs[:, shared])
    agreement = f"the {len(shared)} values defined alike within {gap:.0e}"
    yield Race(_WORK, "cp_measure with Numba", seconds, cp_measure_seconds, 2, agreement, gap < 1e-4)


def _mahotas(levels: Array) -> Array:
    textures = [
        mahotas.features.haralick(
            levels, ignore_zeros=True, return_mean=True, use_x_minus_y_variance=True, distance=distance
        )
        for distance in HARALICK_DISTANCES
    ]
    moments = mahotas.features.zernike_moments(levels, SQUARE / 2, ZERNIKE_DEGREE, cm=((SQUARE - 1) / 2,) * 2)
    return np.concatenate([*textures, moments[1:]])


def _largest_gap(ours: Array, theirs: Array) -> float:
    """Relative to each feature's largest value."""
    return float((np.abs(ours - theirs) / np.abs(theirs).max(axis=0)).max())
