"""Where a frame lies in a data set's files, and what it holds once it is read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Mark


class Region(NamedTuple):
    """A rectangle of a frame, in pixels. `right` and `bottom` lie just outside it."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def widened(self, margin: int) -> "Region":
        return Region(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def within(self, other: "Region") -> "Region":
        """The part that lies in `other` too. Without any, its width or height is not positive."""
        return Region(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))

    def seen_from(self, other: "Region") -> "Region":
        """Counted from the top left corner of `other`."""
        return self.moved(-other.left, -other.top)

    def moved(self, right: int, down: int) -> "Region":
        return Region(self.left + right, self.top + down, self.right + right, self.bottom + down)

    def of(self, pixels: Array) -> Array:
        return pixels[self.top : self.bottom, self.left : self.right]

    def holds(self, x: float, y: float) -> bool:
        return self.left <= round(x) < self.right and self.top <= round(y) < self.bottom


@dataclass(frozen=True)
class FrameRef:
    """One frame of a data set, or a region of it."""

    image: str
    """The file's path below the data set's folder."""
    page: int = 1
    """Counts the file's frames from 1, along all its axes together. A focus stack has its first plane's."""
    axes: str = ""
    """Where the page lies on the axes that the file names, such as "T=3 Z=1-9"."""
    region: Region | None = None
    series: str = field(default="", compare=False, repr=False)
    """Equal for the frames that are known to show one field again and again; empty for any other."""
    moment: int = field(default=0, compare=False, repr=False)
    """Rises with time within a series."""
    pixel_size: float | None = field(default=None, compare=False, repr=False)
    """In micrometres, if the file states it."""

    def __str__(self) -> str:
        place = self.axes or (f"page {self.page}" if self.page > 1 else "")
        return f"{self.image}, {place}" if place else self.image


@dataclass(frozen=True)
class Frame:
    pixels: Image
    mask: Array | None = None
    """The label image that another tool has made of it."""


@dataclass(frozen=True)
class MarkedFrame:
    """A frame in which every object is marked. There may be more of them than fit in memory."""

    read: Callable[[], Image]
    marks: Sequence[Mark]
