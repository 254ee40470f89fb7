"""Heads that luma undersells: red and blue ones, and those that differ from the slide in hue alone."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.pixels import blur, rescale
from lvqscope.detectors.rules.background import median_background
from lvqscope.detectors.rules.scene import BRIGHTEST_SIGNAL, Scene

_CHROMA_WEIGHT = 0.72
"""Makes pure red or blue on a neutral slide count as much as pure green does in luma."""
_GREY_ADMIXTURE = 0.05
"""As a share of the frame's brightness. It makes a black slide neutral, whatever the hue of its noise."""
_CHROMA_NOISE = 2.5
"""Times the median chroma of a frame."""
_PREVIEW_LENGTH = 9
"""The least length of a head in the preview, in pixels. A patch of 3 × 3 then fits inside it."""
_PATCH = np.ones((3, 3), np.uint8)
_LEAST_CHROMA = 0.03
_TINTED_HALO = 0.5
"""The chroma that a patch of the other polarity must exceed to count, as a share of its luma."""
_SURROUNDINGS = 1.5
"""How far round a patch the chroma counts, in head lengths: enough for the start of a tail."""
_RINGS = np.array([0.5, 1.6])[:, None, None, None]
"""Where a head's colour and the slide's are read, in radii of its outline."""
_SLIDE_SAMPLES = 16
"""Along each side."""
_STAINED_SLIDE = 0.1
"""The least saturation."""
_SAME_STAIN = math.cos(math.radians(20))


def with_chroma(scene: Scene) -> Scene:
    """The scene with the chroma for its signal, wherever a patch as wide as a head shows better in that.

    Chromatic aberration and JPEG leave fringes of colour too, but no patches.
    """
    if scene.colours is None:
        return scene
    # Most frames have no such patch, which a small preview shows at a fraction of the cost.
    zoom = min(scene.zoom * _PREVIEW_LENGTH / scene.object_length, 1)
    size = [math.ceil(zoom * side) for side in scene.colours.shape[1::-1]]
    preview = cv2.resize(scene.colours, size)
    plane = _chroma_plane(_slide_colour(scene.colours), scene.brightness) / scene.brightness
    chroma = _chroma(cv2.transform(preview, plane), _PREVIEW_LENGTH)
    luma = cv2.resize(scene.signal, size)
    better = chroma > np.maximum(np.maximum(luma, -_TINTED_HALO * luma), _LEAST_CHROMA)
    patches = cv2.erode(better.view(np.uint8), _PATCH, borderValue=(0,))
    if not patches.any():
        return scene

    reach = 2 * round(_SURROUNDINGS * _PREVIEW_LENGTH) + 1
    near = blur(cv2.dilate(patches, np.ones((reach, reach), np.uint8)).astype(np.float32), 2)
    weight = cv2.resize(near, scene.signal.shape[::-1]) * scene.visible
    chroma = _chroma(rescale(cv2.transform(scene.colours, plane), scene.zoom), scene.object_length)
    # Where there is next to no chroma, halos and dark tails keep their negative signal.
    raised = np.minimum(chroma, scene.signal + (1 + 1 / _TINTED_HALO) * chroma)
    signal = scene.signal + weight * np.maximum(raised - scene.signal, 0)
    excess = max(float(signal.max()) / BRIGHTEST_SIGNAL, 1)
    return replace(scene, signal=signal / excess, brightness=scene.brightness * excess)


def slide_is_stained(scene: Scene) -> bool:
    if scene.colours is None:
        return False
    slide = _slide_colour(scene.colours)
    return bool(np.ptp(slide) > _STAINED_SLIDE * slide.max())


def chroma_of_crop(crop: Image, slide: Array) -> Array:
    """How far each pixel's colour lies from that of the `slide`, on the scale of the luma."""
    return np.linalg.norm((crop - slide) @ _chroma_plane(slide, float(crop.max())).T, axis=2)


def hues_of(scene: Scene, heads: Sequence[Detection]) -> Array:
    """For each head, the unit vector in RGB from the slide's colour to its own; zeros in a grey frame."""
    if scene.colours is None or not heads:
        return np.zeros((len(heads), 3))
    centres = np.array([[(head.x, head.y)] for head in heads])
    rings = centres + _RINGS * (np.array([head.outline[::2] for head in heads]) - centres)
    last_pixel = np.array(scene.colours.shape[1::-1]) - 1
    pixels = np.clip((rings + 0.5) / scene.zoom, 0, last_pixel).astype(int)
    inside, around = scene.colours[pixels[..., 1], pixels[..., 0]].astype(float)
    differences = inside.mean(axis=1) - np.median(around, axis=1)
    norms = np.linalg.norm(differences, axis=1, keepdims=True)
    return differences / np.where(norms, norms, 1)


def same_stain(hues: Array, others: Array) -> Array:
    """For each pair, whether they are about the same. A hue that is unknown, and so zero, matches any."""
    cosines = hues @ others.T
    return (cosines > _SAME_STAIN) | ~np.logical_and.outer(hues.any(axis=-1), others.any(axis=-1))


def leading_hue(hues: Array, votes: Array) -> Array:
    """The mean hue of the stain with the most votes."""
    alike = same_stain(hues, hues)
    leading = alike[np.argmax(alike @ votes)]
    mean = votes[leading] @ hues[leading]
    return mean / (np.linalg.norm(mean) or 1)


def _slide_colour(image: Image) -> Array:
    rows, columns = (math.ceil(side / _SLIDE_SAMPLES) for side in image.shape[:2])
    return np.median(image[::rows, ::columns].reshape(-1, 3), axis=0)


def _chroma_plane(slide: Array, brightness: float) -> Array:
    """Two axes in RGB at right angles to the slide's colour, so that shadows and halos drop out."""
    return _CHROMA_WEIGHT * np.linalg.svd([slide + _GREY_ADMIXTURE * brightness]).Vh[1:]


def _chroma(coordinates: Array, length: float) -> Array:
    """How far each pixel lies from its surroundings in the chroma plane, beyond the noise."""
    # The median takes out hot pixels, which have a colour of their own.
    planes = (cv2.medianBlur(plane, 3) for plane in cv2.split(coordinates))
    first, second = (plane - median_background(plane, length) for plane in planes)
    chroma = cv2.magnitude(first, second)
    return np.maximum(chroma - _CHROMA_NOISE * float(np.median(chroma[::4, ::4])), 0)
