"""Nikon's ND2 files, through the library nd2."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from nd2 import ND2File
from nd2.structures import Channel

from lvqscope.core.arrays import Array
from lvqscope.core.frames import Region
from lvqscope.io.stored_frames import CHANNEL, PAGE, POSITION, RGB, StoredFrame, calibration, places

_AXES = {"P": POSITION, "U": PAGE}


@contextmanager
def open_nd2(path: Path) -> Iterator[list[StoredFrame]]:
    with ND2File(path) as file:
        whole = Region(0, 0, file.sizes.get("X", 1), file.sizes.get("Y", 1))
        loops = {_AXES.get(axis, axis): size for axis, size in file.sizes.items() if axis not in "CYXS"}
        channels = file.metadata.channels or []
        names = dict(enumerate(channel.channel.name for channel in channels))
        count = file.sizes.get(CHANNEL, 1)

        def picture(index: int, channel: int, region: Region) -> Array:
            samples = file.read_frame(index).reshape(count, whole.height, whole.width, -1)
            pixels = region.of(samples[channel])
            # Colour is stored blue first, except in the legacy format's JPEG 2000.
            colours = pixels if file.is_legacy else pixels[..., ::-1]
            # A copy, since the frame is a view of the open file.
            return np.array(colours[..., 0] if colours.shape[2] == 1 else colours)

        yield [
            StoredFrame(
                whole.width,
                whole.height,
                partial(picture, index // count, index % count),
                partial(picture, index // count, index % count, whole),
                RGB if "S" in file.sizes else (names.get(index % count, ""),),
                place,
                _pixel_size(channels[0]) if channels else None,
            )
            for index, place in enumerate(places(loops | {CHANNEL: count}))
            # An experiment that was stopped early has fewer frames than it planned.
            if index // count < file.attributes.sequenceCount
        ]


def _pixel_size(channel: Channel) -> float | None:
    """An uncalibrated objective is given 1 µm."""
    return calibration(*channel.volume.axesCalibration[:2]) if channel.volume.axesCalibrated[0] else None
