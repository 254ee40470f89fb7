"""The two large pictures of an object, cut from its frame at full resolution."""

import threading
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.windows import aligned_window
from lvqscope.io.images import read_image
from lvqscope.io.pictures import jpeg
from lvqscope.ui.page.gallery import Gallery

_SIDE = 480
# In lengths of the object.
_CLOSE_UP_SPAN = 1.5
_SURROUNDINGS_SPAN = 8.0
_RING_RADIUS = 0.75
_RING_COLOUR = (255, 196, 0)


class Pictures:
    def __init__(self, gallery: Gallery) -> None:
        self._gallery = gallery
        # Both pictures are asked for at once, and should share one reading of the frame.
        self._read = lru_cache(maxsize=1)(read_image)
        self._reading = threading.Lock()

    def close_up(self, row: int) -> bytes:
        """The object alone, with its front to the right like the prototypes' pictures."""
        place, frame = self._find(row)
        span = max(round(_CLOSE_UP_SPAN * place.length), 8)
        # A plain rim, or the window would repeat the frame's edge as streaks that look like structure.
        rimmed = cv2.copyMakeBorder(frame, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=cv2.mean(frame))
        detection = Detection(
            place.x + 1, place.y + 1, place.length, place.width, place.angle, np.empty((0, 2))
        )
        window = aligned_window(rimmed, detection, (span, span), (span, span))
        return jpeg(_for_display(window, _SIDE / span), quality=92)

    def surroundings(self, row: int) -> bytes:
        """The object as it lies in its frame, with a ring around it."""
        place, frame = self._find(row)
        sizes = np.minimum(max(round(_SURROUNDINGS_SPAN * place.length), 32), frame.shape[1::-1])
        centre = np.array([place.x, place.y])
        # Near an edge the window moves inwards, so that it shows nothing but the frame.
        corner = np.clip(centre - sizes / 2, 0, frame.shape[1::-1] - sizes).round().astype(int)
        (left, top), (right, bottom) = corner, corner + sizes
        zoom = _SIDE / sizes.max()
        picture = _for_display(frame[top:bottom, left:right], zoom)
        x, y = ((centre - corner + 0.5) * zoom).astype(int).tolist()
        for colour, thickness in (((0, 0, 0), 4), (_RING_COLOUR, 2)):
            cv2.circle(
                picture, (x, y), round(_RING_RADIUS * place.length * zoom), colour, thickness, cv2.LINE_AA
            )
        return jpeg(picture)

    def _find(self, row: int) -> tuple[Any, Image]:
        place = self._gallery.objects.iloc[row]
        with self._reading:
            return place, self._read(self._gallery.folder / place.image, int(place.page))


def _for_display(window: Image, zoom: float) -> Array:
    """uint8 RGB at full contrast. The channels share one scale, so a stain keeps its hue."""
    low, high = np.quantile(window, [0.001, 0.999])  # a hot pixel must not darken the rest
    size = [max(round(side * zoom), 1) for side in window.shape[1::-1]]
    resized = cv2.resize(window, size, interpolation=cv2.INTER_CUBIC if zoom > 1 else cv2.INTER_AREA)
    picture = (np.clip((resized - low) / ((high - low) or 1), 0, 1) * 255).astype(np.uint8)
    return picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)
