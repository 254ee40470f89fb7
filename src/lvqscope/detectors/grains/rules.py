"""Pollen grains: whatever stands out from the slide, filled in, and cut apart where it narrows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import measure, outline_of_mask
from lvqscope.core.pixels import blur, rescale, values_at
from lvqscope.detectors.rejection import TOO_LARGE, TOO_SMALL
from lvqscope.detectors.rules.background import trend_background
from lvqscope.detectors.rules.base import Rules
from lvqscope.detectors.rules.front import face_front
from lvqscope.detectors.rules.regions import labelled_regions
from lvqscope.detectors.rules.scene import Scene, prepare_scene
from lvqscope.detectors.rules.seeds import SEED_LENGTH, noise_floor, peaks, solid_blobs, typical

_THRESHOLD = 0.3
"""As a share of the typical grain's strength: low, for the sake of pale taxa and air sacs."""
_ABSORBING = 0.15
"""What takes this share of the light is an object, however black the debris beside it."""

# Sizes, in typical lengths.
_WORTH_LISTING = 0.15
_SHORTEST = 0.33
_LONGEST = 5.0

_WIDEST = 2.5
"""The widest black grain that must not pass for a border."""

_WAIST = 0.8
"""Two discs are two grains if the clump narrows between them to this share of the smaller one."""


@dataclass(frozen=True)
class GrainRules(Rules):
    def scene(self, image: Image) -> Scene:
        background_of = partial(trend_background, sign=-1 if self.polarity == "dark" else 1)
        return prepare_scene(image, self.object_length, self.polarity, _WIDEST, background_of)

    def face(self, scene: Scene, shape: Detection) -> Detection:
        return face_front(scene.signal, shape)

    def find(self, scene: Scene) -> list[Detection]:
        found = []
        for region, corner in _regions(_foreground(scene, self), scene.object_length):
            grain = measure(outline_of_mask(region) + corner)
            size = grain.length / scene.object_length
            reason = TOO_SMALL if size < _SHORTEST else TOO_LARGE if size > _LONGEST else ""
            found.append(replace(self.face(scene, grain), reason=reason))
        return found

    def surveyed(self, scenes: Sequence[Scene]) -> Self:
        strengths = [found for scene in scenes if len(found := _blob_strengths(scene))]
        return replace(self, strength=typical(np.concatenate([[], *strengths]), len(strengths)))


def _blob_strengths(scene: Scene) -> Array:
    zoom = SEED_LENGTH / scene.object_length
    # Widened first, so that a rim counts like a filled disc.
    small = cv2.dilate(rescale(scene.signal, zoom), _disc(2))
    response = solid_blobs(small)
    # Debris can fill a slide so that it looks like coarse noise, but then the finest detail is quiet.
    x, y = peaks(response, min(noise_floor(response, scene), 4 * _noise(scene))).T
    return blur(small, 0.15 * SEED_LENGTH)[y, x]


def _noise(scene: Scene) -> float:
    """Judged from the finest detail, as coarser detail is mostly debris."""
    return 0.6 * noise_floor(scene.signal - blur(scene.signal, 1.5), scene)


def _foreground(scene: Scene, rules: GrainRules) -> Array:
    signal, length, noise = scene.signal, scene.object_length, _noise(scene)
    threshold = _THRESHOLD * rules.strength
    if rules.polarity == "dark":
        threshold = min(threshold, _ABSORBING)
    # Each edge is drawn halfway up its own slope, whether the grain is pale or black.
    halfway = 0.45 * cv2.dilate(signal, _disc(0.08 * length))
    mask = _closed(signal > np.maximum(halfway, max(threshold, noise)), length)
    # The inside of a grain bulges outwards, but the gap between touching grains bulges inwards.
    for hole, area in _holes(mask, length):
        if area < (0.15 * length) ** 2 or area > 0.75 * cv2.contourArea(cv2.convexHull(hole)):
            cv2.fillPoly(mask, [hole], 1)
    # Of a clear grain nothing shows but a faint wall, which counts if it closes round.
    walls = _closed(signal - blur(signal, 0.08 * length) > max(0.15 * threshold, 0.25 * noise), length)
    for hole, area in _holes(walls, length):
        hull = cv2.convexHull(hole)
        if (
            area > (_SHORTEST * length) ** 2
            and 4 * np.pi * area > 0.75 * cv2.arcLength(hull, closed=True) ** 2
        ):
            cv2.fillPoly(mask, [hull], 1)
            cv2.polylines(mask, [hull], isClosed=True, color=1, thickness=max(round(0.08 * length), 1))
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _disc(0.05 * length))


def _closed(mask: Array, length: float) -> Array:
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, _disc(0.03 * length))


def _holes(mask: Array, length: float) -> list[tuple[Array, float]]:
    """The contour and the area of each hole that is small enough to be the inside of a grain."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [contour for index, contour in enumerate(contours) if hierarchy[0, index, 3] >= 0]
    return [(hole, area) for hole in holes if (area := cv2.contourArea(hole)) < (3 * length) ** 2]


def _regions(mask: Array, length: float) -> Iterator[tuple[Array, Array]]:
    """Each object's pixels, and the position of their top left corner."""
    for clump, corner in labelled_regions(cv2.connectedComponents(mask)[1]):
        if max(clump.shape) >= _WORTH_LISTING * length:
            for region, offset in labelled_regions(_split(np.pad(clump, 1), length)):
                yield region, corner + offset - 1


def _split(clump: Array, length: float) -> Array:
    """Number each pixel of a clump after the nearest of the largest discs that fit into it side by side."""
    radii = cv2.distanceTransform(clump.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    discs = np.zeros(clump.shape, np.int32)
    centres: list[Array] = []
    for centre in sorted(peaks(radii, _SHORTEST * length / 2), key=lambda xy: -radii[xy[1], xy[0]]):
        x, y = centre.tolist()
        radius = int(radii[y, x])
        near = np.unique(
            discs[max(y - 2 * radius, 0) : y + 2 * radius, max(x - 2 * radius, 0) : x + 2 * radius]
        )
        waists = [
            values_at(radii, np.linspace(centre, centres[other - 1], 20)).min() for other in near if other
        ]
        if max(waists, default=0) < _WAIST * radii[y, x]:
            centres.append(centre)
            cv2.circle(discs, (x, y), radius, len(centres), cv2.FILLED)
    if len(centres) < 2:
        return clump.astype(np.int32)
    nearest = distance_transform_edt(discs == 0, return_distances=False, return_indices=True)
    return discs[tuple(nearest)] * clump


def _disc(radius: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)
