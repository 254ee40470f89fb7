"""Whether a frame is in focus."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from lvqscope.arrays import Image
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.scene import prepare_scene

BLURRED_BELOW = 0.5


def sharpness(image: Image, detections: Sequence[Detection], calibration: Calibration) -> float:
    """The share of the contrast across the accepted outlines that lies close to them; NaN without any."""
    scene = prepare_scene(image, calibration.object_length, calibration.polarity)
    outlines = np.array([scene.from_frame(found).outline for found in detections if found.accepted])
    if not len(outlines):
        return math.nan
    centres = outlines.mean(axis=1, keepdims=True)
    far_in, near_in, near_out, far_out = (
        cv2.remap(scene.signal, centres + size * (outlines - centres), None, cv2.INTER_LINEAR).mean(axis=1)
        for size in (0.4, 0.8, 1.2, 1.6)
    )
    return float(np.median((near_in - near_out) / np.maximum(far_in - far_out, 1e-6)))
