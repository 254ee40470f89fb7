"""Image files as arrays. The content decides the format, not the file's name."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps

from lvqscope.arrays import Array, Image
from lvqscope.errors import InputError


def read_pages(path: Path) -> Iterator[Image]:
    """Each frame in the file."""
    return (_to_image(pixels) for pixels in _decode(path))


def read_image(path: Path, page: int = 1) -> Image:
    """One frame; pages count from 1."""
    return _to_image(next(islice(_decode(path), page - 1, None)))


def read_mask(path: Path, page: int = 1) -> Array:
    """A label image: int32, with 0 for the background."""
    pixels = next(islice(_decode(path), page - 1, None))
    return (pixels if pixels.ndim == 2 else pixels[..., :3].max(axis=2)).astype(np.int32)


def _decode(path: Path) -> Iterator[Array]:
    try:
        with PIL.Image.open(path) as file:
            for index in range(getattr(file, "n_frames", 1)):
                file.seek(index)
                yield np.asarray(file.convert("RGB") if file.mode in ("P", "CMYK", "LA") else file)
    except OSError as error:
        raise InputError(f"{path}: cannot read this image ({error}).") from error


def _to_image(pixels: Array) -> Image:
    if pixels.ndim == 3:
        pixels = pixels[..., :3]
        if all(np.array_equal(pixels[..., 0], pixels[..., channel]) for channel in (1, 2)):
            pixels = pixels[..., 0]
    scale = np.iinfo(pixels.dtype).max if pixels.dtype.kind in "ui" else 1
    return np.divide(pixels, scale, dtype=np.float32)


def image_size(path: Path) -> tuple[int, int]:
    """Width and height."""
    with PIL.Image.open(path) as file:
        return file.size
