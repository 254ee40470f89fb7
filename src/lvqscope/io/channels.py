"""Make one grey or colour page of the planes that hold a frame's channels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.core.frames import Region
from lvqscope.core.reading import MOST_CHANNELS_READ, Reading
from lvqscope.core.wording import listed
from lvqscope.io.stored_frames import CHANNEL, GREY, PAGE, PAGE_OR_COLOUR, RGB, StoredFrame


def pages_of(planes: Sequence[StoredFrame], reading: Reading) -> list[StoredFrame]:
    """In the file's order, each with the chosen channels. Messages lack the file's name."""
    axis = _channel_axis(planes, reading)
    groups = defaultdict(list)
    for plane in planes:
        groups[tuple((name, step) for name, step in plane.place.items() if name != axis)].append(plane)
    return [
        replace(_merged(group, _chosen(group, reading.channels)), place=dict(place))
        for place, group in groups.items()
    ]


def _channel_axis(planes: Sequence[StoredFrame], reading: Reading) -> str:
    axes = {axis for plane in planes for axis in plane.place}
    if PAGE_OR_COLOUR in axes and not reading.channels and reading.stacks == "auto":
        count = len({plane.place.get(PAGE_OR_COLOUR) for plane in planes})
        raise InputError(
            f"it does not say whether its {count} layers are channels or pages. For channels, set "
            f"`channels: {list(range(1, count + 1))[:MOST_CHANNELS_READ]}`. For pages, set `stacks` to "
            "fields, focus or time."
        )
    if reading.channels and CHANNEL not in axes:
        if PAGE_OR_COLOUR in axes:
            return PAGE_OR_COLOUR
        if reading.stacks == "auto" and all(plane.channels == GREY for plane in planes):
            return PAGE
    return CHANNEL


def _chosen(planes: Sequence[StoredFrame], wanted: Sequence[int | str]) -> list[int]:
    names = [name for plane in planes for name in plane.channels]
    numbers = {name.casefold(): index for index, name in reversed(list(enumerate(names))) if name}
    numbers |= {str(index + 1): index for index in range(len(names))}
    missing = [one for one in wanted if str(one).casefold() not in numbers]
    if not missing and (wanted or len(names) <= MOST_CHANNELS_READ):
        return [numbers[str(one).casefold()] for one in wanted] or list(range(len(names)))
    offered = listed(
        [f"{number} ({name})" if name else str(number) for number, name in enumerate(names, 1)], 12
    )
    if missing:
        raise InputError(f"`channels` asks for {missing[0]}, but this file's channels are: {offered}.")
    raise InputError(
        f"it has {len(names)} channels: {offered}. Choose up to three that show the objects, such as "
        "`channels: [1]`. If they are really frames, say so in Fiji under Image > Properties."
    )


def _merged(planes: Sequence[StoredFrame], chosen: Sequence[int]) -> StoredFrame:
    first = planes[0]
    if len(planes) == 1 and len(chosen) != 2 and list(chosen) == list(range(len(first.channels))):
        return first
    if len({plane.whole for plane in planes}) > 1:
        raise InputError("its channels differ in size. If they are pages, set `stacks`.")
    return replace(
        first,
        picture=partial(_picture, planes, chosen),
        channels=GREY if len(chosen) == 1 else RGB,
        levels=lambda: [
            _merged(level, chosen) for level in zip(*(one.levels() for one in planes), strict=False)
        ],
    )


def _picture(planes: Sequence[StoredFrame], chosen: Sequence[int], region: Region) -> Array:
    sources = [(index, sample) for index, plane in enumerate(planes) for sample in range(len(plane.channels))]
    needed = {
        index: np.atleast_3d(planes[index].picture(region)) for index in {sources[one][0] for one in chosen}
    }
    layers = [needed[sources[one][0]][..., sources[one][1]] for one in chosen]
    if len(layers) == 2:  # a third channel halfway between leaves their mean as it is
        layers.append(np.mean(layers, axis=0).astype(layers[0].dtype))
    return layers[0] if len(layers) == 1 else np.dstack(layers)
