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
    edge_width: float = 0.0
    """How wide the edge of an object usually is, in object lengths; 0 if unknown."""
    strength: float = 0.0
    """How far a typical object stands out, as a share of the frame's brightness. 0: let each frame decide."""
    spread: float = 1.0
    """How much the strength differs between heads: the logarithm of the ratio of its quartiles."""
    mass: float = 0.0
    """A typical head's signal, summed over its surroundings."""
    area: float = 0.0
    """A typical head's area, in squares of `object_length`."""
    specks_per_head: float = 0.0
    """How dirty the slides are: the number of weak blobs for each clear head."""
    refractile: bool = False
    """Whether heads shine while their tails are dark, or the reverse, as small heads do in phase contrast."""
    tail: float = 0.0
    """How clearly a typical head's tail shows: see `tails.Tails`."""
    dense_back: float = 1.0
    """From 1 if heads are denser at the back, as most stains show them, to -1 if they are denser in front."""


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
