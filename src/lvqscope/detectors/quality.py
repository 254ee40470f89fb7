"""Whether a frame is in focus."""

import math
from collections.abc import Sequence

import numpy as np

from lvqscope.core.arrays import Image
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import widened
from lvqscope.core.pixels import to_grey, values_at
from lvqscope.detectors.interface import Detector

BLURRED_BELOW = 0.65

_ACROSS_EDGE = np.linspace(-0.25, 0.5, 19)
"""In object lengths from the outline."""
_USUAL_EDGE_WIDTH = 0.2


def sharpness(image: Image, detections: Sequence[Detection], detector: Detector) -> float:
    """1 if edges are as steep as usual in this data set, 0.5 if twice as wide. NaN without objects."""
    width = edge_width(image, detections, detector.object_length)
    return (detector.edge_width or _USUAL_EDGE_WIDTH) / width


def edge_width(image: Image, detections: Sequence[Detection], object_length: float) -> float:
    """The accepted objects' median contrast over their steepest slope, in object lengths. NaN without any."""
    grey = to_grey(image)
    last_pixel = np.array(grey.shape[::-1]) - 1
    widths = []
    for detection in detections:
        if detection.accepted:
            points = widened(detection, _ACROSS_EDGE * object_length)
            profile = values_at(grey, np.clip(points, 0, last_pixel)).mean(axis=1)
            if contrast := np.ptp(profile):
                widths.append(contrast / np.abs(np.diff(profile) / np.diff(_ACROSS_EDGE)).max())
    return float(np.median(widths)) if widths else math.nan
