"""What every detector offers. To add one, write a subclass and give it a line in `table.py`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from lvqscope.core.arrays import Image
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.frames import Frame, MarkedFrame
from lvqscope.core.names import Polarity
from lvqscope.core.outlines import measure, outline_of_mark


@dataclass(frozen=True)
class Examples:
    """All that a detector may be fitted to."""

    frames: Callable[[], Iterator[Frame]]
    """Reads a few frames from all over the data set, one at a time."""
    rules: "type[Detector]"
    """The preset's own detector, for others to build on."""
    object_length: float | None = None
    polarity: Polarity | None = None
    marked: Sequence[MarkedFrame] = ()
    """Only for the detectors in `table.LEARNS_FROM_MARKS`."""
    seed: int = 0
    for_check: bool = False
    """Whether the fit is one of those that leave out a part of `marked`. They train for less long."""
    training_steps: int | None = None
    """Overrides how long a detector that learns from marks trains."""


@dataclass(frozen=True)
class Detector(ABC):
    """Finds the objects of one data set. Its fields are all its state: plain values, arrays, detectors."""

    object_length: float
    """Of a typical object, in pixels."""
    polarity: Polarity
    edge_width: float = 0.0
    """How wide the edge of an object usually is, in object lengths; 0 if unknown."""

    @classmethod
    @abstractmethod
    def fit(cls, examples: Examples) -> Self:
        """The same examples give the same detector."""

    @abstractmethod
    def detect(self, frame: Frame) -> list[Detection]:
        """Every object in the frame, the rejected ones with their reason."""

    def orient(self, image: Image, shapes: Sequence[Detection]) -> list[Detection]:
        """Shapes found some other way, each pointing forwards, and rejected if the border cuts it."""
        return list(shapes)

    def outline_at(self, image: Image, marks: Sequence[Mark]) -> list[Detection]:
        """One object for each mark, however little shows there. Only the border can reject it."""
        return self.orient(image, [measure(outline_of_mark(mark, self.object_length)) for mark in marks])

    def at_length(self, object_length: float) -> Self:
        """For the same objects at another magnification."""
        zoom = object_length / self.object_length
        parts: dict[str, Any] = {
            field.name: part.at_length(zoom * part.object_length)
            for field in fields(self)
            if isinstance(part := getattr(self, field.name), Detector)
        }
        return replace(self, object_length=object_length, **parts)
