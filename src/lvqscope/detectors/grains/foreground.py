"""Whatever stands out from the slide, filled in, and cut apart where it narrows."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from skimage.measure import regionprops
from skimage.segmentation import watershed

from lvqscope.core.arrays import Array
from lvqscope.core.outlines import corner_of, outline_of_mask
from lvqscope.core.pixels import blur, disc
from lvqscope.detectors.grains.scene import GrainScene

_THRESHOLD = 0.3
"""As a share of the typical grain's strength: low, for the sake of pale taxa and air sacs."""
_ABSORBING = 0.15
"""What takes this share of the light is an object, however black the debris beside it."""
_HALFWAY = 0.45
_WALL_THRESHOLD, _WALL_NOISE = 0.15, 0.25
"""A thin wall needs only these shares of the threshold and of the noise."""

# In typical lengths.
_GAP = 0.03
_THREAD = 0.05
_WALL = 0.08
_PINHOLE = 0.15
_WORTH_LISTING = 0.15
_NARROWEST = 0.25
_SHORTEST_PAIR = 0.7
_SMALLEST_CLEAR = 0.33
_LARGEST_HOLE = 3.0

_BULGING = 0.75
"""A hole's share of its convex hull."""
_ROUND_HOLE = 0.75
"""A hole's area over that of a circle with the perimeter of its hull."""
_WAIST = 0.8
"""Two discs are two pieces if the clump narrows between them to this share of the smaller one."""
_LEVELS_PER_WAIST = 2
_CONVEX = 0.94
"""A clump that fills this share of its convex hull has no such waist."""
_ON_RIM = 2
"""In pixels from the slide."""
_FIBRE_LENGTH = 3
"""In its own widths."""


@dataclass(frozen=True)
class Piece:
    outline: Array
    solidity: float
    """The share of its convex hull that it fills."""
    free: float
    """The share of its outline that is no cut through a clump."""
    fibrous: bool


def foreground(scene: GrainScene, strength: float) -> Array:
    """uint8: 1 on objects and debris."""
    signal, length = scene.signal, scene.object_length
    threshold = min(_THRESHOLD * strength, _ABSORBING if scene.absorbing else np.inf)
    # Each edge is drawn halfway up its own slope, whether the grain is pale or black.
    halfway = _HALFWAY * cv2.dilate(signal, disc(_WALL * length))
    mask = _closed(signal > np.maximum(halfway, max(threshold, scene.noise)), length)
    # The inside of a grain bulges outwards, but the gap between touching grains bulges inwards.
    for hole, area in _holes(mask, length):
        if area < (_PINHOLE * length) ** 2 or area > _BULGING * cv2.contourArea(cv2.convexHull(hole)):
            cv2.fillPoly(mask, [hole], 1)
    # Of a clear grain nothing shows but a faint wall, which counts if it closes round.
    ridges = signal - blur(signal, _WALL * length)
    walls = _closed(ridges > max(_WALL_THRESHOLD * threshold, _WALL_NOISE * scene.noise), length)
    for hole, area in _holes(walls, length):
        if area > (_SMALLEST_CLEAR * length) ** 2:
            hull = cv2.convexHull(hole)
            if 4 * np.pi * area > _ROUND_HOLE * cv2.arcLength(hull, closed=True) ** 2:
                cv2.fillPoly(mask, [hull], 1)
                cv2.polylines(mask, [hull], isClosed=True, color=1, thickness=max(round(_WALL * length), 1))
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, disc(_THREAD * length))


def pieces(mask: Array, length: float) -> Iterator[Piece]:
    """A fibre has no waist, and so stays in one piece."""
    for clump in regionprops(cv2.connectedComponents(mask)[1]):
        if max(clump.image.shape) < _WORTH_LISTING * length:
            continue
        padded = cv2.copyMakeBorder(clump.image.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
        depth = cv2.distanceTransform(padded, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
        for part in regionprops(_split(padded, depth, length)):
            outline = outline_of_mask(part.image) + corner_of(part.bbox)
            x, y = np.rint(outline).astype(int).T
            depths = depth[part.slice][part.image]
            yield Piece(
                outline + corner_of(clump.bbox) - 1,
                _solidity(part.image),
                free=float(np.mean(depth[y, x] < _ON_RIM)),
                fibrous=len(depths) > _FIBRE_LENGTH * (2 * float(depths.max())) ** 2,
            )


def _split(clump: Array, depth: Array, length: float) -> Array:
    if max(clump.shape) < _SHORTEST_PAIR * length or _solidity(clump) > _CONVEX:
        return clump
    markers = _markers(depth, _NARROWEST * length / 2)
    return watershed(-depth, markers, mask=clump) if markers.max() > 1 else clump


def _markers(depth: Array, shallowest: float) -> Array:
    """Number those maxima of the depth that a waist parts from every deeper one.

    These are the h-maxima of its logarithm, for which scikit-image takes four times as long.
    """
    markers, count, top = np.zeros(depth.shape, np.int32), 0, float(depth.max())
    while top >= shallowest:
        tops = np.flatnonzero(depth >= top)
        cores = cv2.connectedComponents((depth >= _WAIST * top).view(np.uint8))[1].ravel()[tops]
        marked = set(cores[markers.flat[tops] > 0].tolist())
        for core in sorted(set(cores.tolist()) - marked):
            count += 1
            markers.flat[tops[cores == core]] = count
        top *= _WAIST ** (1 / _LEVELS_PER_WAIST)
    return markers


def _solidity(region: Array) -> float:
    """From the contour, as the `solidity` of scikit-image would take longer than all else."""
    contours, _ = cv2.findContours(region.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    contour = max(contours, key=len)
    return cv2.contourArea(contour) / max(cv2.contourArea(cv2.convexHull(contour)), 1)


def _closed(mask: Array, length: float) -> Array:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_CLOSE, disc(_GAP * length))


def _holes(mask: Array, length: float) -> list[tuple[Array, float]]:
    """The contour and the area of each hole that is small enough to be the inside of a grain."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [contour for index, contour in enumerate(contours) if hierarchy[0, index, 3] >= 0]
    return [(hole, area) for hole in holes if (area := cv2.contourArea(hole)) < (_LARGEST_HOLE * length) ** 2]
