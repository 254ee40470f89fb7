"""Pictures of whole frames, and of the part that is in view."""

from dataclasses import replace

import cv2

from lvqscope.api.pictures import as_bytes
from lvqscope.core.frames import FrameRef, Region
from lvqscope.io.images import read_frame
from lvqscope.io.pictures import jpeg
from lvqscope.ui.page.gallery import Gallery

LONGEST_SIDE = 2048


class FramePictures:
    def __init__(self, gallery: Gallery) -> None:
        self._folder = gallery.folder

    def planes(self, frame: FrameRef) -> int:
        return 1

    def picture(self, frame: FrameRef, region: Region | None = None, plane: int | None = None) -> bytes:
        pixels = as_bytes(read_frame(self._folder, replace(frame, region=region)))
        zoom = min(LONGEST_SIDE / max(pixels.shape[:2]), 1)
        return jpeg(cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA), quality=90)
