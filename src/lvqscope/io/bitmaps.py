"""PNG, JPEG, BMP and the other everyday image formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image
import PIL.ImageOps
from PIL.ExifTags import Base

from lvqscope.core.arrays import Array
from lvqscope.io.stored_frames import StoredFrame

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP")
_JPEG = ("JPEG", "MPO")  # MPO is a JPEG with previews appended, as cameras write it
_QUARTER_TURNS = (5, 6, 7, 8)


@contextmanager
def open_bitmap(path: Path) -> Iterator[list[StoredFrame]]:
    """The frames of the file: one, unless it is an animation."""
    try:
        file = PIL.Image.open(path, formats=_FORMATS)
    except PIL.UnidentifiedImageError as error:
        raise ValueError("it is not a whole PNG, JPEG, BMP or TIFF file") from error
    with file:
        width, height = file.size
        if file.format in _JPEG:
            if file.getexif().get(Base.Orientation) in _QUARTER_TURNS:
                width, height = height, width
            yield [StoredFrame(width, height, partial(_jpeg, file), _refuse_lossy_values)]
        elif file.format == "PNG" and not getattr(file, "is_animated", False):
            yield [StoredFrame(width, height, partial(_png, path), partial(_values, file, 0))]
        else:
            yield [
                StoredFrame(width, height, partial(_picture, file, index), partial(_values, file, index))
                for index in range(getattr(file, "n_frames", 1))
            ]


def _jpeg(file: PIL.Image.Image) -> Array:
    # Viewers and annotation tools show a JPEG turned as its EXIF tag says, so positions refer to that view.
    PIL.ImageOps.exif_transpose(file, in_place=True)
    return np.asarray(file if file.mode in ("L", "RGB") else file.convert("RGB"))


def _refuse_lossy_values() -> Array:
    raise ValueError("JPEG compression alters the numbers of a mask, so it must be a PNG or TIFF")


def _png(path: Path) -> Array:
    # Pillow is slower, and cuts 16-bit colour to 8 bits, which leaves 16 levels of a 12-bit camera's 4,096.
    return _without_alpha(imagecodecs.png_decode(path.read_bytes()))


def _picture(file: PIL.Image.Image, index: int) -> Array:
    file.seek(index)
    if file.mode == "I":  # how Pillow holds a 16-bit PGM
        return np.asarray(file).astype(np.uint16)
    return _without_alpha(np.asarray(file.convert("RGBA") if file.mode == "P" else file))


def _values(file: PIL.Image.Image, index: int) -> Array:
    file.seek(index)
    return _without_alpha(np.asarray(file))


def _without_alpha(pixels: Array) -> Array:
    if pixels.ndim == 2:
        return pixels
    return pixels[..., :3] if pixels.shape[2] >= 3 else pixels[..., 0]
