"""Pictures of whole frames, and of the part that is in view."""

from dataclasses import replace

import cv2
import numpy as np

from lvqscope.core.arrays import Image
from lvqscope.core.frames import FrameRef, Region
from lvqscope.io.images import FrameReader
from lvqscope.io.pictures import jpeg
from lvqscope.ui.page.gallery import Gallery

_LONGEST_SIDE = 2048
_ENOUGH_CONTRAST = 0.25
"""A frame that uses this much of the range is shown as it was taken."""
_SAMPLED_EVERY = 4


class FramePictures:
    def __init__(self, gallery: Gallery) -> None:
        self._reader = FrameReader(gallery.folder, gallery.reading)
        self._levels: dict[FrameRef, tuple[float, float]] = {}

    def planes(self, frame: FrameRef) -> int:
        return self._reader.plane_count(frame)

    def picture(self, frame: FrameRef, region: Region | None = None, plane: int | None = None) -> bytes:
        """All parts and planes of a frame get the same contrast."""
        pixels = self._reader.read(replace(frame, region=region), _LONGEST_SIDE, plane)
        if frame not in self._levels:
            is_whole = region is None and plane is None
            self._levels[frame] = _levels(pixels if is_whole else self._reader.read(frame, _LONGEST_SIDE))
        low, high = self._levels[frame]
        gain = 255 / (high - low)
        return jpeg(cv2.addWeighted(pixels, gain, pixels, 0, -gain * low, dtype=cv2.CV_8U), quality=90)


def _levels(pixels: Image) -> tuple[float, float]:
    """The values to show as black and as white."""
    sampled = pixels[::_SAMPLED_EVERY, ::_SAMPLED_EVERY]
    low, high = np.quantile(sampled, [0.0002, 0.9998]).tolist()
    is_fine = low >= 0 and high <= 1 and high - low > _ENOUGH_CONTRAST
    return (0, 1) if is_fine or high == low else (low, high)
