"""Image files as arrays. The content decides the format, not the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL.Image import DecompressionBombError

from lvqscope.core.arrays import Array, Image
from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef
from lvqscope.io.bitmaps import open_bitmap
from lvqscope.io.stored_frames import StoredFrame
from lvqscope.io.tiff import SIGNATURES, open_tiff

MAX_MEGAPIXELS = 70
_TOO_LARGE = (
    f"a frame can have up to {MAX_MEGAPIXELS} megapixels. Cut the image into tiles, or scale it down."
)


def read_frames(folder: Path, image: str) -> Iterator[tuple[FrameRef, Image]]:
    """Each frame in a file, decoded one at a time."""
    with open_frames(folder / image) as frames:
        for page, frame in enumerate(frames, start=1):
            yield FrameRef(image, page, frame.axes), to_image(frame.picture())


def read_frame(folder: Path, frame: FrameRef) -> Image:
    pixels = read_image(folder / frame.image, frame.page)
    return frame.region.of(pixels) if frame.region else pixels


def read_image(path: Path, page: int = 1) -> Image:
    """One frame; pages count from 1."""
    with open_frames(path) as frames:
        return to_image(_select(frames, page, path).picture())


def image_size(path: Path) -> tuple[int, int]:
    """The width and height of the first frame, without decoding it."""
    with open_frames(path) as frames:
        return frames[0].width, frames[0].height


@contextmanager
def open_frames(path: Path) -> Iterator[list[StoredFrame]]:
    """The file's frames, all of an allowed size. Any failure to decode them is an InputError."""
    try:
        with path.open("rb") as file:
            is_tiff = file.read(4) in SIGNATURES
        with open_tiff(path) if is_tiff else open_bitmap(path) as frames:
            if not frames:
                raise ValueError("it holds no frames")
            for frame in frames:
                if frame.width * frame.height > MAX_MEGAPIXELS * 1e6:
                    raise InputError(
                        f"{path}: it has {frame.width} × {frame.height} pixels, but {_TOO_LARGE}"
                    )
            yield frames
    except (InputError, MemoryError):
        raise
    except DecompressionBombError as error:  # Pillow's own, higher limit
        raise InputError(f"{path}: {_TOO_LARGE}") from error
    except Exception as error:  # the decoders raise a dozen kinds of error on damaged data
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot read this image: {cause}. Replace or remove the file.") from error


def _select(frames: list[StoredFrame], page: int, path: Path) -> StoredFrame:
    if not 1 <= page <= len(frames):
        raise InputError(f"{path}: there is no page {page}; the last one is {len(frames)}.")
    return frames[page - 1]


def to_image(pixels: Array) -> Image:
    """Grey or RGB values of any type as an `Image`. Integers are divided by their type's maximum."""
    pixels = _grey_if_colourless(pixels)
    if pixels.dtype.kind in "ui":
        return np.divide(pixels, np.iinfo(pixels.dtype).max, dtype=np.float32, order="C")
    image = pixels.astype(np.float32, order="C", casting="same_kind")
    finite = np.isfinite(image)
    if not finite.all():
        if not finite.any():
            raise ValueError("none of its pixels is a number")
        image[~finite] = np.median(image[finite])  # in a frame, that is the background
    return image


def _grey_if_colourless(pixels: Array) -> Array:
    if pixels.ndim == 2:
        return pixels
    # A few rows reveal nearly every coloured image, at a fraction of the cost of all of them.
    for rows in (pixels[::32], pixels):
        if not all(np.array_equal(rows[..., 0], rows[..., other], equal_nan=True) for other in (1, 2)):
            return pixels
    return pixels[..., 0]
