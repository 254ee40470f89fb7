"""Leica's LIF files, through liffile. Each image of the project, and each tile of a mosaic, is a field."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from liffile import LifFile, LifImage

from lvqscope.io.stored_frames import (
    CUT_SHORT,
    GREY,
    RGB,
    StoredFrame,
    at_positions,
    calibration,
    decoded_whole,
    places,
)

_MERGED = ("_Merged", " Merged")
"""LAS X keeps a mosaic's tiles beside the picture that it has stitched from them."""


@contextmanager
def open_lif(path: Path) -> Iterator[list[StoredFrame]]:
    with LifFile(path) as file:
        images = [one for one in file.images if isinstance(one, LifImage) and {"X", "Y"} <= one.sizes.keys()]
        names = {image.path for image in images}
        whole = [image for image in images if names.isdisjoint(image.path + end for end in _MERGED)]
        if any(image.memory_block.offset + image.memory_block.size > path.stat().st_size for image in whole):
            raise ValueError(CUT_SHORT)
        yield at_positions([_planes(image) for image in whole])


def _planes(image: LifImage) -> list[StoredFrame]:
    if image.frames.frame_dims not in (("Y", "X"), ("Y", "X", "S")):
        raise ValueError(f"its image {image.name} is not stored plane by plane")
    channels = RGB if "S" in image.sizes else GREY
    metres = [
        abs(steps[1] - steps[0]) if (steps := image.coords.get(axis)) is not None else 0 for axis in "XY"
    ]
    return [
        replace(
            decoded_whole(
                image.sizes["X"], image.sizes["Y"], partial(image.frame, out=None, **place), channels
            ),
            place=place,
            pixel_size=calibration(*(1e6 * size for size in metres)),
        )
        for place in places({axis: size for axis, size in image.sizes.items() if axis not in ("Y", "X", "S")})
    ]
