"""The objects of one image, for a notebook."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from lvqscope.api.detecting import examples_for, fit_detector
from lvqscope.api.object_tables import object_tables, public_columns
from lvqscope.api.segmenting import SegmentedFrame, columns_of, segment_frame
from lvqscope.core.arrays import Array, Image
from lvqscope.core.errors import InputError
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.names import Polarity, Source
from lvqscope.io.images import read_frames, to_image
from lvqscope.presets import PRESETS

ImageLike: TypeAlias = str | os.PathLike[str] | Array
"""An image file, or one frame's pixels: (rows, columns), or (rows, columns, 3 or 4) for RGB and RGBA."""


def find_objects(
    image: ImageLike,
    preset: str,
    *,
    object_length: float | None = None,
    polarity: Polarity | None = None,
    pixel_size: float | None = None,
) -> pd.DataFrame:
    """The objects in an image, with the columns of objects.csv. The settings are those of the config.

    The result is the pipeline's for a folder that holds this one image.

    >>> heads = find_objects("frame.png", preset="sperm").query("accepted")  # doctest: +SKIP
    """
    if preset not in PRESETS:
        raise InputError(f"there is no preset {preset!r}. Choose from {', '.join(PRESETS)}.")
    if polarity not in (None, "dark", "bright"):
        raise InputError(f"polarity must be 'dark' or 'bright', not {polarity!r}.")
    check_positive(object_length=object_length, pixel_size=pixel_size)
    frames = frames_of(image)
    examples = examples_for(lambda: iter([Frame(frames[0][1])]), preset, "frames", object_length, polarity)
    detector = fit_detector(examples).final
    segmented = [segment_frame(ref, Frame(pixels), detector, "frames") for ref, pixels in frames]
    return listed_objects(image, segmented, "frames", pixel_size)


def frames_of(image: ImageLike) -> list[tuple[FrameRef, Image]]:
    if isinstance(image, str | os.PathLike):
        return list(read_frames(Path(image).parent, Path(image).name))
    pixels = np.asarray(image)
    if (
        pixels.shape[2:] not in ((), (1,), (3,), (4,))
        or pixels.ndim < 2
        or not pixels.size
        or pixels.dtype.kind not in "buif"
    ):
        raise InputError(
            "an image must be a path, or numbers in (rows, columns) or (rows, columns, 3), "
            f"but this is {pixels.dtype} in {pixels.shape}."
        )
    colours = pixels if pixels.ndim == 2 else pixels[..., 0] if pixels.shape[2] == 1 else pixels[..., :3]
    return [(FrameRef(""), to_image(colours))]


def listed_objects(
    image: ImageLike, frames: Sequence[SegmentedFrame], source: Source, pixel_size: float | None
) -> pd.DataFrame:
    sample = Path(image).parent.resolve().name if isinstance(image, str | os.PathLike) else ""
    return public_columns(object_tables([columns_of(frames)], source, sample, pixel_size=pixel_size)[0])


def check_positive(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not 0 < value < np.inf:
            raise InputError(f"{name} must be a positive number, not {value!r}.")
