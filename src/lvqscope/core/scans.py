"""Frames that are too large to hold, and the overlapping blocks in which they are worked through."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Mark
from lvqscope.core.frames import Region
from lvqscope.core.tiles import tiles

SCAN_MEGAPIXELS = 30
"""A frame with more is a scan. Cameras' frames stay whole."""

# In pixels. A block with its margins takes 450 MB at most, and a detector makes a few copies of it.
_BLOCK, _WIDEST_BLOCK, _WIDEST_MARGIN = 4096, 6144, 1536
_MARGIN = 4
"""In object lengths."""


class Block(NamedTuple):
    wide: Region
    """What is read."""
    own: Region
    """The part whose objects are this block's to report. These parts cover the frame once."""


@dataclass(frozen=True)
class LazyFrame:
    """A frame of any size, whose pixels are read only when and where they are needed."""

    extent: Region
    read: Callable[[Region], Image]

    @classmethod
    def of(cls, pixels: Image) -> "LazyFrame":
        return cls(Region(0, 0, *pixels.shape[1::-1]), lambda region: np.ascontiguousarray(region.of(pixels)))


def is_scan(extent: Region) -> bool:
    return extent.width * extent.height > SCAN_MEGAPIXELS * 10**6


def blocks(extent: Region, object_length: float) -> list[Block]:
    """Row by row. A frame that is no scan is one block."""
    if not is_scan(extent):
        return [Block(extent, extent)]
    margin = min(round(_MARGIN * object_length), _WIDEST_MARGIN)
    side = min(_BLOCK, _WIDEST_BLOCK - 2 * margin)
    return [
        Block(wide.within(extent), own) for wide, own in tiles((extent.height, extent.width), side, margin)
    ]


def moved_mark(mark: Mark, right: int, down: int) -> Mark:
    outline = None if mark.outline is None else mark.outline + np.array([right, down])
    return Mark(mark.x + right, mark.y + down, mark.box, outline)


def blocks_with(points: Array, extent: Region, object_length: float) -> Iterator[tuple[Block, Sequence[int]]]:
    """Each block that owns some of the points (x, y), with their rows. Those outside go to the nearest."""
    x, y = np.clip(np.round(points), 0, (extent.width - 1, extent.height - 1)).T
    for block in blocks(extent, object_length):
        left, top, right, bottom = block.own
        if rows := np.flatnonzero((left <= x) & (x < right) & (top <= y) & (y < bottom)).tolist():
            yield block, rows
