"""How well detections agree with the marks of a frame in which every object is marked."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.assignment import cheapest_pairs
from lvqscope.core.detection import Detection, Mark, centres

_COST_OF_A_MISS = 1000  # in radii


@dataclass(frozen=True)
class Tally:
    """Marks that were found and that were not, and detections without a mark. Tallies of frames add up."""

    hits: int = 0
    misses: int = 0
    extras: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.hits + other.hits, self.misses + other.misses, self.extras + other.extras)

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.extras, 1)

    @property
    def recall(self) -> float:
        return self.hits / max(self.hits + self.misses, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(2 * self.hits + self.misses + self.extras, 1)


def tally(
    marks: Sequence[Mark], detections: Sequence[Detection], object_length: float, shape: tuple[int, ...]
) -> Tally:
    """Score the accepted detections of a frame of `shape`. What lies `at_border` counts neither way."""
    accepted = [found for found in detections if found.accepted]
    matches = match_marks(marks, accepted, object_length)
    found = matches[~at_border(centres(marks), object_length, shape)] >= 0
    extra = ~at_border(centres(accepted), object_length, shape)
    extra[matches[matches >= 0]] = False
    return Tally(int(found.sum()), int((~found).sum()), int(extra.sum()))


def match_marks(marks: Sequence[Mark], detections: Sequence[Detection], object_length: float) -> Array:
    """For each mark the index of its detection, or −1: as many pairs as possible, and of those the closest.

    A detection must lie within half the mark's length, or half of `object_length` if the mark is a point.
    """
    radii = np.array([max(_length(mark) or object_length, 1) / 2 for mark in marks])
    return cheapest_pairs(centres(marks), centres(detections), radii, _COST_OF_A_MISS)


def at_border(points: Array, object_length: float, shape: tuple[int, ...]) -> Array:
    """Which points (x, y) lie within half an object of the border, where people mark inconsistently."""
    radius = object_length / 2
    return ~((points > radius) & (points < np.array([shape[1], shape[0]]) - radius)).all(axis=1)


def _length(mark: Mark) -> float:
    """The longer side of its box; 0 for a point."""
    if mark.outline is not None:
        return float(np.ptp(mark.outline, axis=0).max())
    return max(mark.box or (0.0,))
