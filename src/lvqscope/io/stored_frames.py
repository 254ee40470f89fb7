"""What the image formats have in common."""

from collections.abc import Callable
from dataclasses import dataclass

from lvqscope.core.arrays import Array


@dataclass(frozen=True)
class StoredFrame:
    """A frame in an open file, known from its header but not yet decoded."""

    width: int
    height: int
    picture: Callable[[], Array]
    """Decodes it as it is meant to look: grey or RGB, in the type in which it is stored."""
    values: Callable[[], Array]
    """Decodes the numbers that it holds, with no palette applied."""
    axes: str = ""
    """As `FrameRef.axes`."""
