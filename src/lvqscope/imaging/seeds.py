"""Where to look for objects: the peaks of a filter that answers to blobs of their size."""

from dataclasses import dataclass

import cv2
import numpy as np

from lvqscope.arrays import Array
from lvqscope.imaging.scene import Scene, noise_of, rescale

_SEED_LENGTH = 16
_ABOVE_NOISE = 5
_DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@dataclass(frozen=True)
class Seeds:
    points: Array
    strengths: Array


def find_seeds(scene: Scene) -> Seeds:
    """The blobs that stand clear of the noise, strongest first."""
    zoom = _SEED_LENGTH / scene.object_length
    opened = cv2.morphologyEx(rescale(scene.signal, zoom), cv2.MORPH_OPEN, _DISC)
    response = cv2.GaussianBlur(opened, (0, 0), 2.9) - cv2.GaussianBlur(opened, (0, 0), 8)
    floor = _ABOVE_NOISE * min(noise_of(response, np.ones(response.shape, bool)), 0.01)
    y, x = np.nonzero((response == cv2.dilate(response, _DISC)) & (response > floor))
    order = np.argsort(-response[y, x], kind="stable")
    return Seeds((np.column_stack([x, y])[order] + 0.5) / zoom - 0.5, response[y, x][order])


def typical_strength(strengths: Array) -> float:
    """The median of the strong blobs, however many weak ones there are."""
    if not len(strengths):
        return 0.0
    return float(np.quantile(strengths, 0.5, weights=strengths**3, method="inverted_cdf"))
