"""Pollen grains: whatever stands out from the slide, filled in, and cut apart where it narrows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from lvqscope.arrays import Array
from lvqscope.imaging.front import face_front
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.outlines import measure, outline_of_mask
from lvqscope.imaging.regions import labelled_regions
from lvqscope.imaging.rejection import TOO_LARGE, TOO_SMALL
from lvqscope.imaging.scene import Scene, blur, rescale
from lvqscope.imaging.seeds import SEED_LENGTH, noise_floor, peaks, solid_blobs, typical

_THRESHOLD = 0.3
"""As a share of the typical grain's strength: low, for the sake of pale taxa and air sacs."""
_ABSORBING = 0.15
"""What takes this share of the light is an object, however black the debris beside it."""

# Sizes, in typical lengths.
_WORTH_LISTING = 0.15
_SHORTEST = 0.33
_LONGEST = 5.0

_SEPARATE = 0.4
"""A disc is a grain of its own if its centre lies this share of its radius outside every larger disc."""


def find_grains(scene: Scene, calibration: Calibration) -> list[Detection]:
    """Grains and rejected objects, in the scene's pixels."""
    found = []
    for region, corner in _regions(_foreground(scene, calibration), scene.object_length):
        grain = measure(outline_of_mask(region) + corner)
        size = grain.length / scene.object_length
        reason = TOO_SMALL if size < _SHORTEST else TOO_LARGE if size > _LONGEST else ""
        found.append(replace(face_front(scene.signal, grain), reason=reason))
    return found


def calibrate_grains(scenes: Sequence[Scene], calibration: Calibration) -> Calibration:
    """Measure the typical grain. Without any, `strength` stays 0."""
    strengths = [found for scene in scenes if len(found := _blob_strengths(scene))]
    return replace(calibration, strength=typical(np.concatenate([[], *strengths]), len(strengths)))


def _blob_strengths(scene: Scene) -> Array:
    zoom = SEED_LENGTH / scene.object_length
    # Widened first, so that a rim counts like a filled disc.
    small = cv2.dilate(rescale(scene.signal, zoom), _disc(2))
    x, y = peaks(solid_blobs(small), _noise(scene)).T
    return blur(small, 0.15 * SEED_LENGTH)[y, x]


def _noise(scene: Scene) -> float:
    """Judged from the finest detail, as coarser detail is mostly debris."""
    return 0.8 * noise_floor(scene.signal - blur(scene.signal, 1.5), scene.visible)


def _foreground(scene: Scene, calibration: Calibration) -> Array:
    threshold = min(
        _THRESHOLD * calibration.strength, _ABSORBING if calibration.polarity == "dark" else np.inf
    )
    threshold = max(threshold, _noise(scene))
    mask = cv2.morphologyEx(
        (scene.signal > threshold).astype(np.uint8), cv2.MORPH_CLOSE, _disc(0.04 * scene.object_length)
    )
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index, contour in enumerate(contours):
        if hierarchy[0, index, 3] >= 0 and _is_inside_of_a_grain(contour, scene.object_length):
            cv2.fillPoly(mask, [contour], 1)
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, _disc(0.05 * scene.object_length))


def _is_inside_of_a_grain(hole: Array, length: float) -> bool:
    """A grain's pale inside bulges outwards; the gap between touching grains bulges inwards, to sharp corners."""
    area = cv2.contourArea(hole)
    return (
        area < (0.15 * length) ** 2 or 0.75 * cv2.contourArea(cv2.convexHull(hole)) < area < (3 * length) ** 2
    )


def _regions(mask: Array, length: float) -> Iterator[tuple[Array, Array]]:
    """Each object's pixels, and the position of their top left corner."""
    for clump, corner in labelled_regions(cv2.connectedComponents(mask)[1]):
        if max(clump.shape) >= _WORTH_LISTING * length:
            for region, offset in labelled_regions(_split(np.pad(clump, 1), length)):
                yield region, corner + offset - 1


def _split(clump: Array, length: float) -> Array:
    """Number each pixel of a clump after the nearest of the largest discs that fit into it side by side."""
    radii = cv2.distanceTransform(clump.astype(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    centres = peaks(radii, _SHORTEST * length / 2)
    discs = np.zeros(clump.shape, np.int32)
    count = 0
    for x, y in sorted(centres.tolist(), key=lambda centre: -radii[centre[1], centre[0]]):
        reach = round(_SEPARATE * radii[y, x])
        near = discs[y - reach : y + reach + 1, x - reach : x + reach + 1]
        if not near[_disc(reach) > 0].any():
            count += 1
            cv2.circle(discs, (x, y), int(radii[y, x]), count, cv2.FILLED)
    if count < 2:
        return clump.astype(np.int32)
    nearest = distance_transform_edt(discs == 0, return_distances=False, return_indices=True)
    return discs[tuple(nearest)] * clump


def _disc(radius: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)
