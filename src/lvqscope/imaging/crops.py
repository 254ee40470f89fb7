"""Find the one object that a crop shows."""

from collections.abc import Iterable

import cv2
import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.imaging.crop_grain import locate_grain
from lvqscope.imaging.crop_head import locate_head
from lvqscope.imaging.crop_outline import CORNERS_BEYOND, off_centre
from lvqscope.imaging.front import face_front
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.scene import rescale, to_grey
from lvqscope.names import Polarity, Preset

_SURVEY_PIXELS = 512 * 512
_LENGTH_ROUNDS = 3


def survey_crops(
    images: Iterable[Image], preset: Preset, object_length: float | None, polarity: Polarity | None
) -> Calibration:
    """The typical length and the polarity of the objects in some crops, where they are not given."""
    crops, zooms = zip(*map(_reduced, images), strict=True)
    # The search for grains needs neither, and finds a head well enough to start from.
    found = [locate_grain(crop) for crop in crops]
    polarity = polarity or ("bright" if np.median(list(map(_contrast, crops, found))) > 0 else "dark")
    if object_length is not None:
        return Calibration(preset, object_length, polarity)

    length = _median_length(found, zooms)
    for _ in range(_LENGTH_ROUNDS if preset == "sperm" else 0):
        found = [locate_head(crop, length * zoom, polarity) for crop, zoom in zip(crops, zooms, strict=True)]
        length = _median_length(found, zooms)
    return Calibration(preset, length, polarity)


def locate_in_crop(image: Image, calibration: Calibration) -> Detection:
    """The strongest object near the middle of the crop. Even a blank crop gives an accepted one."""
    if calibration.preset == "sperm":
        return locate_head(image, calibration.object_length, calibration.polarity)
    return face_front(np.abs(_above_background(image)), locate_grain(image))


def _reduced(image: Image) -> tuple[Image, float]:
    """The survey holds all its crops at once, so it keeps large ones small."""
    zoom = min(1.0, (_SURVEY_PIXELS / (image.shape[0] * image.shape[1])) ** 0.5)
    return rescale(image, zoom), zoom


def _median_length(detections: Iterable[Detection], zooms: Iterable[float]) -> float:
    lengths = [detection.length / zoom for detection, zoom in zip(detections, zooms, strict=True)]
    return max(float(np.median(lengths)), 1.0)


def _above_background(crop: Image) -> Array:
    grey = to_grey(crop)
    return grey - np.median(grey[off_centre(grey.shape) > CORNERS_BEYOND])


def _contrast(crop: Image, detection: Detection) -> float:
    """Positive if the object is brighter than the background. Cubes let it outweigh its fainter halo."""
    inside = cv2.fillPoly(
        np.zeros(crop.shape[:2], np.uint8), [np.rint(detection.outline).astype(np.int32)], 1
    )
    return float(np.sum(_above_background(crop)[inside > 0].astype(np.float64) ** 3))
