"""The two large pictures of an object, cut from its frame at full resolution."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.frames import FrameRef, Region
from lvqscope.core.windows import aligned_window
from lvqscope.io.images import FrameReader
from lvqscope.io.pictures import jpeg
from lvqscope.ui.page.gallery import Gallery

_SIDE = 480
_TILE_SIDE = 280
# In lengths of the object.
_CLOSE_UP_SPAN = 1.5
_SURROUNDINGS_SPAN = 8.0
_NEARBY_SPAN = 4.0
_RING_RADIUS = 0.75
_RING_COLOUR = (255, 196, 0)


class Pictures:
    def __init__(self, gallery: Gallery) -> None:
        self._objects = gallery.objects
        self._reader = FrameReader(gallery.folder, gallery.reading)

    def close_up(self, row: int) -> bytes:
        """The object alone, with its front to the right like the prototypes' pictures."""
        place = self._objects.iloc[row]
        pixels, (x, y) = self._around(place, 2 * _CLOSE_UP_SPAN)
        span = max(round(_CLOSE_UP_SPAN * place.length), 8)
        # A plain rim, or the window would repeat the frame's edge as streaks that look like structure.
        rimmed = cv2.copyMakeBorder(pixels, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=cv2.mean(pixels))
        detection = Detection(x + 1, y + 1, place.length, place.width, place.angle, np.empty((0, 2)))
        window = aligned_window(rimmed, detection, (span, span), (span, span))
        return jpeg(_for_display(window, _SIDE / span), quality=92)

    def surroundings(self, row: int) -> bytes:
        """The object as it lies in its frame, with a ring around it."""
        return self._ringed(row, _SURROUNDINGS_SPAN, _SIDE)

    def nearby(self, row: int) -> bytes:
        """The same for a tile, with just enough around it to show a tail or a pollen tube."""
        return self._ringed(row, _NEARBY_SPAN, _TILE_SIDE)

    def _ringed(self, row: int, span: float, side: int) -> bytes:
        place = self._objects.iloc[row]
        pixels, centre = self._around(place, span)
        zoom = side / max(pixels.shape[:2])
        picture = _for_display(pixels, zoom)
        x, y = ((centre + 0.5) * zoom).astype(int).tolist()
        for colour, thickness in (((0, 0, 0), 4), (_RING_COLOUR, 2)):
            cv2.circle(
                picture, (x, y), round(_RING_RADIUS * place.length * zoom), colour, thickness, cv2.LINE_AA
            )
        return jpeg(picture)

    def _around(self, place: Any, span: float) -> tuple[Image, Array]:
        """The object's surroundings, and its centre in them."""
        frame, centre = FrameRef(place.image, int(place.page)), np.array([place.x, place.y])
        whole = np.array(self._reader.extent(frame)[2:])
        sizes = np.minimum(max(round(span * place.length), 32), whole)
        # Near an edge the window moves inwards, so that it shows nothing but the frame.
        corner = np.clip(centre - sizes / 2, 0, whole - sizes).round().astype(int)
        region = Region(*corner.tolist(), *(corner + sizes).tolist())
        return self._reader.read(replace(frame, region=region)), centre - corner


def _for_display(window: Image, zoom: float) -> Array:
    """uint8 RGB at full contrast. The channels share one scale, so a stain keeps its hue."""
    low, high = np.quantile(window, [0.001, 0.999])  # a hot pixel must not darken the rest
    size = [max(round(side * zoom), 1) for side in window.shape[1::-1]]
    resized = cv2.resize(window, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    picture = (np.clip((resized - low) / ((high - low) or 1), 0, 1) * 255).astype(np.uint8)
    return picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)
