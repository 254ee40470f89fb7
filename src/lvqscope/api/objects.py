"""The objects of one image, for a notebook."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TypeAlias, get_args

import numpy as np
import pandas as pd

from lvqscope.api.detecting import examples_for, fit_detector
from lvqscope.api.object_tables import object_tables, public_columns
from lvqscope.api.scans import segment_in_blocks
from lvqscope.api.segmenting import SegmentedFrame, columns_of
from lvqscope.core.arrays import Array, Image
from lvqscope.core.errors import InputError
from lvqscope.core.frames import Frame, FrameRef
from lvqscope.core.names import Polarity, Source
from lvqscope.core.reading import MOST_CHANNELS_READ, Reading, Stacks
from lvqscope.core.scans import LazyFrame
from lvqscope.io.images import FrameReader, to_image
from lvqscope.io.survey_frames import survey_frames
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
    stacks: Stacks = "auto",
    channels: Sequence[int | str] = (),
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
    with opened(image, stacks, channels) as (frames, surveyed):
        detector = fit_detector(examples_for(surveyed, preset, "frames", object_length, polarity)).final
        segmented = [segment_in_blocks(ref, frame, detector, "frames") for ref, frame in frames.items()]
    return listed_objects(image, segmented, "frames", pixel_size, stacks)


@contextmanager
def opened(
    image: ImageLike, stacks: Stacks, channels: Sequence[int | str]
) -> Iterator[tuple[dict[FrameRef, LazyFrame], Callable[[], Iterator[Frame]]]]:
    """The image's frames, and what reads those that a survey looks at."""
    if stacks not in get_args(Stacks):
        raise InputError(f"stacks must be one of {', '.join(get_args(Stacks))}, not {stacks!r}.")
    if isinstance(channels, str | int) or len(channels) > MOST_CHANNELS_READ:
        raise InputError(f"channels must be a list of up to three numbers or names, not {channels!r}.")
    if not isinstance(image, str | os.PathLike):
        if channels or stacks != "auto":
            raise InputError("stacks and channels describe a file. Of an array, pass the part that you mean.")
        pixels = _frame_in(image)
        yield {FrameRef(""): LazyFrame.of(pixels)}, lambda: iter([Frame(pixels)])
        return
    path = Path(image)
    with FrameReader(path.parent, Reading(stacks, tuple(channels))) as reader:
        surveyed = cache(lambda: survey_frames(reader, [path.name]))
        frames = {ref: reader.lazy(ref) for ref in reader.refs(path.name)}
        yield frames, lambda: (Frame(reader.read(ref)) for ref in surveyed())


def _frame_in(image: Array) -> Image:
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
    return to_image(colours)


def listed_objects(
    image: ImageLike,
    frames: Sequence[SegmentedFrame],
    source: Source,
    pixel_size: float | None,
    stacks: Stacks,
) -> pd.DataFrame:
    sample = Path(image).parent.resolve().name if isinstance(image, str | os.PathLike) else ""
    objects, _ = object_tables([columns_of(frames)], source, sample, pixel_size=pixel_size, stacks=stacks)
    return public_columns(objects)


def check_positive(**settings: float | None) -> None:
    for name, value in settings.items():
        if value is not None and not 0 < value < np.inf:
            raise InputError(f"{name} must be a positive number, not {value!r}.")
