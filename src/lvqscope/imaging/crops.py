"""Find the one object that a crop shows."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from lvqscope.arrays import Image
from lvqscope.imaging.crop_grain import locate_grain
from lvqscope.imaging.crop_head import locate_head
from lvqscope.imaging.crop_outline import off_centre
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.scene import to_grey
from lvqscope.names import Polarity, Preset

_LENGTH_ROUNDS = 3


def survey_crops(
    images: Iterable[Image], preset: Preset, object_length: float | None, polarity: Polarity | None
) -> Calibration:
    """The typical length and the polarity of the objects in some crops, where they are not given."""
    crops = list(images)
    # The search for grains needs neither, and finds a head well enough to start from.
    found = [locate_grain(crop) for crop in crops]
    contrast = np.median([_contrast(crop, detection) for crop, detection in zip(crops, found, strict=True)])
    calibration = Calibration(
        preset, object_length or _median_length(found), polarity or ("bright" if contrast > 0 else "dark")
    )
    if preset == "sperm" and object_length is None:
        for _ in range(_LENGTH_ROUNDS):
            heads = [locate_head(crop, calibration) for crop in crops]
            calibration = replace(calibration, object_length=_median_length(heads))
    return calibration


def locate_in_crop(image: Image, calibration: Calibration) -> Detection:
    """The strongest object near the middle of the crop. Even a blank crop gives an accepted one."""
    return locate_head(image, calibration) if calibration.preset == "sperm" else locate_grain(image)


def _median_length(detections: Iterable[Detection]) -> float:
    return max(float(np.median([detection.length for detection in detections])), 1.0)


def _contrast(crop: Image, detection: Detection) -> float:
    """Positive if the object is brighter than the crop's corners. Cubes let it outweigh its faint halo."""
    grey = to_grey(crop)
    inside = cv2.fillPoly(np.zeros(grey.shape, np.uint8), [np.rint(detection.outline).astype(np.int32)], 1)
    difference = grey[inside > 0].astype(np.float64) - np.median(grey[off_centre(grey.shape) > 1.15])
    return float(np.sum(difference**3))
