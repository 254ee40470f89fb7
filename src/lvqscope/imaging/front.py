"""Which end of an object's axis is its front."""

from dataclasses import replace

import cv2
import numpy as np

from lvqscope.arrays import Array
from lvqscope.imaging.objects import Detection
from lvqscope.imaging.outlines import axes


def face_front(signal: Array, detection: Detection) -> Detection:
    """Turn `detection` half round if it points backwards.

    `signal` is a grey float32 image in which objects are positive and the background is about zero.
    """
    along, across = np.meshgrid(np.linspace(-0.4, 0.4, 16), np.linspace(-0.25, 0.25, 5))
    offsets = np.dstack([along * detection.length, across * detection.width]) @ axes(detection.angle)
    points = (offsets + np.array([detection.x, detection.y])).astype(np.float32)
    inside = cv2.remap(signal, points, None, cv2.INTER_LINEAR)
    if (inside * along).sum() <= 0:
        return detection
    return replace(detection, angle=(detection.angle + 180) % 360)
