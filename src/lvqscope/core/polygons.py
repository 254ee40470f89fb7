"""Sizes of many closed polygons at once, given as (polygons, corners, 2)."""

import numpy as np

from lvqscope.core.arrays import Array


def signed_areas(polygons: Array) -> Array:
    """By the shoelace formula: positive if the corners turn from +x towards +y."""
    x, y = np.moveaxis(polygons - polygons[:, :1], -1, 0)
    return np.sum(x * np.roll(y, -1, axis=1) - y * np.roll(x, -1, axis=1), axis=1) / 2


def perimeters(polygons: Array) -> Array:
    return np.linalg.norm(polygons - np.roll(polygons, 1, axis=1), axis=2).sum(axis=1)


def pixel_perimeters(polygons: Array) -> Array:
    """The way round in straight and diagonal steps between pixels, as Freeman's chain code measures it."""
    sides = np.abs(polygons - np.roll(polygons, 1, axis=1))
    return np.sum(sides.max(axis=2) + (np.sqrt(2) - 1) * sides.min(axis=2), axis=1)
