"""What a detector says about one object, and what a user says."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array

OUTLINE_POINTS = 64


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


@dataclass(frozen=True)
class Mark:
    """Where a user says that an object is, in the same pixels as a `Detection`."""

    x: float
    y: float
    box: tuple[float, float] | None = None
    """The extent in x and in y. A point has none."""
    outline: Array | None = None
    """(points, 2): x and y of the corners, if the object was traced."""


def centres(objects: Sequence[Mark] | Sequence[Detection]) -> Array:
    """(objects, 2): x and y."""
    return np.array([(each.x, each.y) for each in objects], float).reshape(-1, 2)
