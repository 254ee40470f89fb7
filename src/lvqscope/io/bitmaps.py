"""PNG, JPEG, BMP and the other everyday image formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from io import BytesIO
from pathlib import Path

import imagecodecs
import numpy as np
import PIL.Image
import PIL.ImageOps
from PIL.ExifTags import Base

from lvqscope.core.arrays import Array
from lvqscope.io.stored_frames import GREY, PAGE, RGB, StoredFrame, decoded_whole, places

MAX_MEGAPIXELS = 200
"""These formats are decoded whole, at up to 4 bytes a pixel if they have 8 bits."""
_TOO_LARGE = (
    f"a PNG, JPEG or BMP file can have up to {MAX_MEGAPIXELS} megapixels. Save it as a tiled TIFF, for "
    "example with `vips tiffsave IMAGE scan.tif --tile --pyramid --compression deflate`"
)
if PIL.Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is lower, and it has no setting for a single call
    PIL.Image.MAX_IMAGE_PIXELS = max(PIL.Image.MAX_IMAGE_PIXELS, MAX_MEGAPIXELS * 10**6)

_FORMATS = ("JPEG", "PNG", "BMP", "GIF", "PPM", "WEBP")
_JPEG = ("JPEG", "MPO")  # MPO is a JPEG with previews appended, as cameras write it
_JPEG_REDUCTIONS = (2, 4, 8)
_QUARTER_TURNS = (5, 6, 7, 8)
_GREY_MODES = ("1", "L", "LA", "I", "I;16", "F")


@contextmanager
def open_bitmap(path: Path) -> Iterator[list[StoredFrame]]:
    """The frames of the file: one, unless it is an animation."""
    try:
        file = PIL.Image.open(path, formats=_FORMATS)
    except PIL.UnidentifiedImageError as error:
        raise ValueError("it is not a whole PNG, JPEG, BMP, TIFF, video or microscope file") from error
    except PIL.Image.DecompressionBombError as error:
        raise ValueError(_TOO_LARGE) from error
    with file:
        if file.width * file.height > MAX_MEGAPIXELS * 10**6:
            raise ValueError(f"it has {file.width} × {file.height} pixels, but {_TOO_LARGE}")
        if file.format in _JPEG:
            yield [replace(_jpeg(file), levels=cache(partial(_reduced_jpegs, path)))]
        elif (count := getattr(file, "n_frames", 1)) == 1:
            decode = partial(_png, path) if file.format == "PNG" else partial(_picture, file, 0)
            yield [
                replace(
                    decoded_whole(*file.size, cache(decode), _channels(file)),
                    values=partial(_values, file, 0),
                )
            ]
        else:
            yield [
                replace(
                    decoded_whole(*file.size, partial(_picture, file, index), _channels(file)),
                    values=partial(_values, file, index),
                    place=place,
                )
                for index, place in enumerate(places({PAGE: count}))
            ]


def _channels(file: PIL.Image.Image) -> tuple[str, ...]:
    return GREY if file.mode in _GREY_MODES else RGB


def _jpeg(file: PIL.Image.Image) -> StoredFrame:
    @cache
    def upright() -> PIL.Image.Image:
        # Viewers and annotation tools turn a JPEG as its EXIF tag says, so positions refer to that view.
        PIL.ImageOps.exif_transpose(file, in_place=True)
        return file if file.mode in ("L", "RGB") else file.convert("RGB")

    width, height = file.size[::-1] if file.getexif().get(Base.Orientation) in _QUARTER_TURNS else file.size
    return StoredFrame(
        width,
        height,
        lambda region: np.asarray(upright().crop(region)),
        _refuse_lossy_values,
        _channels(file),
    )


def _reduced_jpegs(path: Path) -> list[StoredFrame]:
    """A JPEG can be decoded at a fraction of its size, with that fraction of the memory."""
    content, levels = path.read_bytes(), []
    for reduction in _JPEG_REDUCTIONS:
        file = PIL.Image.open(BytesIO(content), formats=["JPEG"])
        file.draft(None, (max(file.width // reduction, 1), max(file.height // reduction, 1)))
        levels.append(_jpeg(file))
    return levels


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
