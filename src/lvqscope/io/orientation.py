"""An image file's orientation tag. Some tools turn the image as it says, and others show it as stored."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
from PIL.ExifTags import Base

from lvqscope.core.arrays import Array


class Turn(NamedTuple):
    """First the axes are swapped, and then x and y are mirrored."""

    swaps: bool = False
    mirrors_x: bool = False
    mirrors_y: bool = False

    def inverse(self) -> "Turn":
        return Turn(True, self.mirrors_y, self.mirrors_x) if self.swaps else self

    def of_size(self, size: tuple[int, int]) -> tuple[int, int]:
        return (size[1], size[0]) if self.swaps else size

    def of_pixels(self, pixels: Array) -> Array:
        swapped = pixels.swapaxes(0, 1) if self.swaps else pixels
        return swapped[:: -1 if self.mirrors_y else 1, :: -1 if self.mirrors_x else 1]

    def of_points(self, points: Array, size: tuple[int, int]) -> Array:
        """`size` is the width and height of the image after the turn."""
        swapped = points[..., ::-1] if self.swaps else points
        return np.where([self.mirrors_x, self.mirrors_y], np.subtract(size, 1) - swapped, swapped)


NO_TURN = Turn()
_TAGS = {
    2: Turn(mirrors_x=True),
    3: Turn(mirrors_x=True, mirrors_y=True),
    4: Turn(mirrors_y=True),
    5: Turn(swaps=True),
    6: Turn(swaps=True, mirrors_x=True),
    7: Turn(swaps=True, mirrors_x=True, mirrors_y=True),
    8: Turn(swaps=True, mirrors_y=True),
}


class Views(NamedTuple):
    """The turns that lead to the frame as lvqscope reads it. At most one of them changes anything."""

    from_stored: Turn = NO_TURN
    from_tagged: Turn = NO_TURN


def views_of(image: Path) -> Views:
    try:
        with PIL.Image.open(image, formats=("JPEG", "PNG", "TIFF", "WEBP")) as file:
            # The PNG plugin would decode the whole image to look for a tag behind it, where few tools write.
            exif = PIL.Image.Image.getexif(file)
            turn, is_jpeg = _TAGS.get(exif.get(Base.Orientation, 1), NO_TURN), file.format in ("JPEG", "MPO")
    except (OSError, PIL.Image.DecompressionBombError):  # microscopes' own formats, and scans
        return Views()
    return Views(from_stored=turn) if is_jpeg else Views(from_tagged=turn.inverse())
