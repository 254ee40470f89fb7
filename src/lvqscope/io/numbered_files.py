"""Files whose names differ only in a number, as exported frames, focus planes and channels do."""

import re
from collections import defaultdict
from collections.abc import Iterable
from posixpath import splitext
from typing import NamedTuple

from lvqscope.core.reading import Reading

_LAST_NUMBER = re.compile(r"(\d{1,18})(?=[^\d/]*$)")
_PLANE_NUMBER = re.compile(
    r"(?<![a-z])(?:z|plane|slice|focus)[ _=-]?(\d{1,4})(?!\d)(?=[^/]*$)", re.IGNORECASE
)
# As in a_ch00, a_c1 and C1-a.
_CHANNEL_NUMBER = re.compile(
    r"(?:(?<![a-z])ch|(?<=[\d_])c(?=\d+$)|(?<![^/])c(?=\d-))(0{0,2}\d)(?!\d)(?=[^/]*$)", re.IGNORECASE
)
# Only an export counts so. The other names also suit wells, controls and chambers.
_PLAINLY_CHANNEL = re.compile(r"_ch00(?!\d)(?=[^/]*$)", re.IGNORECASE)


class FramePart(NamedTuple):
    """What a file's name says of its place in a frame."""

    pattern: str
    """The name with # for these numbers."""
    plane: int
    channel: int


def numbered(image: str) -> tuple[str, int] | None:
    """The name without its suffix and with # for its last number, and that number. Channels do not count."""
    stem = splitext(image)[0]
    if (channel := _split(stem, _CHANNEL_NUMBER)) and (last := _split(channel[0], _LAST_NUMBER)):
        return f"{last[0]} {channel[1]}", last[1]
    return _split(stem, _LAST_NUMBER)


def frame_part(image: str, reading: Reading) -> FramePart | None:
    """None unless the name is that of a focus plane or of a channel."""
    if not reading.across_files or reading.stacks == "fields":
        return None
    stem, suffix = splitext(image)
    pattern, channel = _split(stem, _CHANNEL_NUMBER) or (stem, 0)
    as_plane = _split(pattern, _PLANE_NUMBER) if reading.stacks in ("auto", "focus") else None
    if reading.stacks == "focus":
        as_plane = as_plane or _split(pattern, _LAST_NUMBER)
    pattern, plane = as_plane or (pattern, 0)
    return None if pattern == stem else FramePart(pattern + suffix, plane, channel)


def is_first_channel(image: str) -> bool:
    """Whether the name can mean nothing else."""
    return bool(_PLAINLY_CHANNEL.search(image))


def plane_files(images: Iterable[str], reading: Reading) -> dict[str, list[str]]:
    """For each image that may by its name be a focus plane or a channel, all files of its frame, in order."""
    groups = defaultdict(list)
    for image in images:
        if part := frame_part(image, reading):
            groups[part.pattern].append((part, image))
    frames = ([image for _, image in sorted(group)] for group in groups.values() if len(group) > 1)
    return {image: files for files in frames for image in files}


def _split(stem: str, pattern: re.Pattern[str]) -> tuple[str, int] | None:
    number = pattern.search(stem)
    return (f"{stem[: number.start(1)]}#{stem[number.end(1) :]}", int(number[1])) if number else None
