"""What segmentation knows about a data set, and what it says about one object."""

from dataclasses import dataclass

from lvqscope.arrays import Array
from lvqscope.names import Polarity, Preset

OUTLINE_POINTS = 64


@dataclass(frozen=True)
class Calibration:
    """What a data set's objects look like. Stored in the model as JSON, so every field is a plain value."""

    preset: Preset
    object_length: float
    polarity: Polarity
    contrast: float = 0.0
    """How far a typical object stands out, as a share of the frame's brightness; 0 if unknown."""


@dataclass(frozen=True)
class Detection:
    """One object, in pixels from the top left; the centre of the first pixel is (0, 0)."""

    x: float
    y: float
    length: float
    width: float
    angle: float
    """Towards the front, in degrees counter-clockwise from +x as displayed, from 0 to 360."""
    outline: Array
    """float32 (OUTLINE_POINTS, 2): x and y of evenly spaced points around the object."""
    reason: str = ""
    """Why the object was rejected; empty if it was accepted."""

    @property
    def accepted(self) -> bool:
        return not self.reason
