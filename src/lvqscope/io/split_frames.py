"""Frames whose focus planes or channels were exported as files of their own. Names suggest, pixels decide."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np

from lvqscope.core.arrays import Array, spread
from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef, Region
from lvqscope.core.reading import Reading
from lvqscope.core.wording import listed
from lvqscope.io.channels import pages_of
from lvqscope.io.focus import Glimpse
from lvqscope.io.formats import open_frames
from lvqscope.io.numbered_files import frame_part, is_first_channel
from lvqscope.io.regions import as_floats
from lvqscope.io.stacks import MOST_FOCUS_PLANES, Field, fields_of, fields_of_files, glimpse, is_single
from lvqscope.io.stored_frames import CHANNEL, GREY, PAGE_OR_COLOUR, StoredFrame

_SAME_OBJECTS = 0.3
"""The layouts of different fields from one camera correlate at about 0.1 at most."""
_SAME_LIGHT = 0.15
"""Two fields of one lit slide differ in brightness by less than this share, and two channels hardly ever."""
_PLANES_COMPARED = 5


def fields_across(folder: Path, files: Sequence[str], reading: Reading) -> dict[FrameRef, Field]:
    """The frame of each of the `plane_files` of one image. Nothing, unless each file holds a single page."""
    if not files or any(one.place.keys() - {CHANNEL, PAGE_OR_COLOUR} for one in _reopened(folder / files[0])):
        return {}
    by_plane, by_channel = defaultdict(list), defaultdict(list)
    for file in files:
        if part := frame_part(file, reading):
            by_plane[part.plane].append(file)
            by_channel[part.channel].append(file)
    if len(by_plane) > MOST_FOCUS_PLANES:
        raise InputError(
            f"{len(by_plane):,} files are numbered as its focus planes, and there can be up to "
            f"{MOST_FOCUS_PLANES}. Give each field its own name or folder, or set `stacks: fields`."
        )
    stored = {file: _reopened(folder / file) for file in files}
    channels = [[_as_channel(stored[file], n) for n, file in enumerate(one)] for one in by_plane.values()]
    is_complete = len(by_plane) * len(by_channel) == len(files) == sum(map(len, stored.values()))
    if len(by_channel) > 1 and is_complete and _show_one_field(channels):
        if not reading.channels and not is_first_channel(files[0]):
            raise InputError(
                f"{listed(next(iter(by_plane.values())))} look like the channels of one field. If they are, "
                "set `channels`, such as [1, 2]. If they are different fields, set `stacks: fields`."
            )
        firsts = [one[0] for one in by_plane.values()]
        fields = _fields(dict(zip(firsts, channels, strict=True)), reading)
        return {FrameRef(file): fields[FrameRef(one[0])] for one in by_plane.values() for file in one}
    return {
        page: field
        for stack in by_channel.values()
        for page, field in _fields({file: stored[file] for file in stack}, reading).items()
    }


def _fields(files: Mapping[str, list[StoredFrame]], reading: Reading) -> dict[FrameRef, Field]:
    pages = {file: pages_of(planes, reading) for file, planes in files.items()}
    if not all(map(is_single, pages.values())):
        return {}
    if len(pages) > 1:
        fields = fields_of_files({file: page for file, (page,) in pages.items()}, reading.stacks)
    else:
        fields = fields_of(*pages.popitem(), reading.stacks)
    return {page: field for field in fields for page in field.planes}


def _show_one_field(planes: Sequence[Sequence[StoredFrame]]) -> bool:
    """Whether two channels of some plane show the same objects, which may be dark in one of them."""
    if len({channel.whole for plane in planes for channel in plane}) > 1:
        return False
    glimpses = ([glimpse(channel) for channel in plane] for plane in spread(planes, _PLANES_COMPARED))
    pairs = (pair for plane in glimpses for pair in combinations(plane, 2))
    return any(
        abs(one.likeness(other)) > _SAME_OBJECTS and not _lit_alike(one, other) for one, other in pairs
    )


def _lit_alike(one: Glimpse, other: Glimpse) -> bool:
    """What such pictures share may be a field stop or a chamber's grid."""
    return abs(one.light - other.light) < _SAME_LIGHT * max(one.light, other.light)


def _as_channel(planes: Sequence[StoredFrame], channel: int) -> StoredFrame:
    """Exports often tint a channel with its dye's colour."""

    def picture(region: Region) -> Array:
        return np.atleast_3d(as_floats(planes[0].picture(region))).max(axis=2)

    return replace(planes[0], picture=picture, channels=GREY, place={CHANNEL: channel})


def _reopened(path: Path) -> list[StoredFrame]:
    """The file's planes. It is opened for each read, so that a stack holds no pixels."""

    def picture(index: int, region: Region) -> Array:
        with open_frames(path) as planes:
            return planes[index].picture(region)

    with open_frames(path) as planes:
        return [
            replace(one, picture=partial(picture, index), levels=tuple) for index, one in enumerate(planes)
        ]
