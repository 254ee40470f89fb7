"""What the image formats have in common."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

from lvqscope.core.arrays import Array
from lvqscope.core.frames import Region

# Axes that files name, in tifffile's letters.
CHANNEL, TIME, FOCUS, POSITION = "C", "T", "Z", "R"
# Axes that they leave open, so that the settings decide.
PAGE = "page"
VIDEO_FRAME = "video frame"
SLICE = "slice"
"""ImageJ's name for focus planes, but also for whatever else it has not been told about."""
PAGE_OR_COLOUR = "page or colour"
"""tifffile stores an array of three or four grey pages just as it stores planar RGB."""

GREY, RGB = ("",), ("red", "green", "blue")

MOST_PAGES = 50_000
TOO_MANY_PAGES = f"a file can have up to {MOST_PAGES:,} pages or frames, and this has more. Split it"
CUT_SHORT = "the file is cut short"

_COARSEST_PIXEL = 20.0
"""In micrometres. Converters pass a printer's or a screen's resolution on, and 1200 dpi is 21 µm."""


@dataclass(frozen=True)
class StoredFrame:
    """A plane in an open file, known from its header but not yet decoded."""

    width: int
    height: int
    picture: Callable[[Region], Array]
    """Decodes a part of it as it is meant to look, in the type in which it is stored. Channels come last."""
    values: Callable[[], Array]
    """Decodes the numbers that it holds, with no palette applied."""
    channels: tuple[str, ...] = GREY
    """The name of each, which may be empty."""
    place: Mapping[str, int] = field(default_factory=dict)
    """Its step on each of the file's axes that have several, from 0."""
    pixel_size: float | None = None
    """In micrometres."""
    levels: Callable[[], Sequence["StoredFrame"]] = tuple
    """The smaller copies that the file holds of it."""

    @property
    def whole(self) -> Region:
        return Region(0, 0, self.width, self.height)


def decoded_whole(
    width: int, height: int, decode: Callable[[], Array], channels: tuple[str, ...]
) -> StoredFrame:
    """A plane of plain numbers that cannot be decoded in parts."""
    return StoredFrame(width, height, lambda region: region.of(decode()), decode, channels)


def places(sizes: Mapping[str, int]) -> Iterator[dict[str, int]]:
    """Each `StoredFrame.place` on axes of these sizes. The last axis runs fastest."""
    if math.prod(sizes.values()) > MOST_PAGES:
        raise ValueError(TOO_MANY_PAGES)
    long = {axis: range(size) for axis, size in sizes.items() if size != 1}
    return (dict(zip(long, steps, strict=True)) for steps in product(*long.values()))


def at_positions(images: Sequence[list[StoredFrame]]) -> list[StoredFrame]:
    """The planes of a file's images or scenes, each of which shows another part of the specimen."""
    if sum(map(len, images)) > MOST_PAGES:
        raise ValueError(TOO_MANY_PAGES)
    if len(images) == 1:
        return images[0]
    return [
        replace(plane, place={POSITION: position, **plane.place})
        for position, planes in enumerate(images)
        for plane in planes
    ]


def calibration(across: float | None, down: float | None) -> float | None:
    """A pixel's size in micrometres, if it is square and could be a microscope's."""
    if across and 0 < across < _COARSEST_PIXEL and math.isclose(across, down or across, rel_tol=0.01):
        return float(f"{across:.6g}")
    return None
