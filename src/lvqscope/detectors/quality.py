"""Whether a frame is in focus."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from lvqscope.core.arrays import Image, spread
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import widened
from lvqscope.core.pixels import to_grey, values_at
from lvqscope.detectors.interface import Detector

BLURRED_BELOW = 0.65

_ACROSS_EDGE = np.linspace(-0.25, 0.5, 19)
"""In object lengths from the outline."""
_USUAL_EDGE_WIDTH = 0.2
_MOST_OBJECTS = 200  # of a frame: enough for a median


def sharpness(image: Image, detections: Sequence[Detection], detector: Detector) -> float:
    """1 if edges are as steep as usual in this data set, 0.5 if twice as wide. NaN without objects."""
    width = edge_width(image, detections, detector.object_length)
    return (detector.edge_width or _USUAL_EDGE_WIDTH) / width


def edge_width(image: Image, detections: Sequence[Detection], object_length: float) -> float:
    """The accepted objects' median contrast over their steepest slope, in object lengths. NaN without any."""
    accepted = [detection for detection in detections if detection.accepted]
    if not accepted:
        return math.nan
    grey, distances = to_grey(image), _ACROSS_EDGE * object_length
    points = np.array(
        [widened(detection, distances) for detection in spread(accepted, _MOST_OBJECTS)], np.float32
    )
    profiles = values_at(grey, points, cv2.BORDER_REPLICATE).mean(axis=2)
    contrasts, slopes = (
        np.ptp(profiles, axis=1),
        np.abs(np.diff(profiles) / np.diff(_ACROSS_EDGE)).max(axis=1),
    )
    return float(np.median(contrasts[slopes > 0] / slopes[slopes > 0])) if slopes.any() else math.nan
