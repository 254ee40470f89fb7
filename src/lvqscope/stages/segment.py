"""Find the objects in one batch of images."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.arrays import Array, Image
from lvqscope.errors import InputError
from lvqscope.formats.calibration import read_calibration
from lvqscope.formats.images import read_masks, read_pages
from lvqscope.formats.listing import list_images
from lvqscope.formats.segments import Frame, write_segments
from lvqscope.imaging.crops import locate_in_crop
from lvqscope.imaging.masks import objects_from_mask
from lvqscope.imaging.objects import Calibration
from lvqscope.imaging.quality import sharpness
from lvqscope.imaging.segment import find_objects
from lvqscope.names import Source
from lvqscope.stages.job import progress


def segment(
    output: Path,
    calibration_file: Path,
    *,
    source: Source,
    folder: str,
    images: Sequence[Any],
    masks: Mapping[str, str],
) -> None:
    """`images` are names or, for simulated frames, the start and step of a slice of the folder's listing."""
    calibration = read_calibration(calibration_file)
    if isinstance(images[0], int):
        images = list_images(Path(folder))[images[0] :: images[1]]
    frames = [
        frame
        for image in progress(images, f"Segmenting {folder}")
        for frame in _frames(Path(folder), image, masks.get(image), source, calibration)
    ]
    write_segments(output, frames)


def _frames(
    folder: Path, image: str, mask: str | None, source: Source, calibration: Calibration
) -> Iterator[Frame]:
    masks = read_masks(Path(mask)) if mask else iter(())
    for page, pixels in enumerate(read_pages(folder / image), start=1):
        if source == "crops":
            yield Frame(image, page, _content(pixels), np.nan, [locate_in_crop(pixels, calibration)])
            continue
        if mask:
            found = objects_from_mask(pixels, _fitting(next(masks, None), pixels, mask), calibration)
        else:
            found = find_objects(pixels, calibration)
        yield Frame(image, page, _content(pixels), sharpness(pixels, found, calibration), found)


def _fitting(mask: Array | None, pixels: Image, file: str) -> Array:
    if mask is None:
        raise InputError(f"{file} has fewer pages than its image.")
    if mask.shape != pixels.shape[:2]:
        sizes = ["×".join(map(str, shape[1::-1])) for shape in (mask.shape, pixels.shape)]
        raise InputError(f"{file} has {sizes[0]} pixels, but its frame has {sizes[1]}.")
    return mask


def _content(pixels: Image) -> int:
    # Some 64 rows tell any two different pictures apart, at a fraction of the cost of all of them.
    rows = np.ascontiguousarray(pixels[:: max(len(pixels) // 64, 1)])
    return int.from_bytes(hashlib.sha256(rows.data).digest()[:8], signed=True)
