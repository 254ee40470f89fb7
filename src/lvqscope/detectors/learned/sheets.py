"""The marked frames made ready for training: which to take, and at what scale to see them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Mark, centres
from lvqscope.core.frames import MarkedFrame
from lvqscope.core.pixels import values_at
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.learned.ellipses import POSITION, SIZE, ellipses_in_boxes, zoomed
from lvqscope.detectors.learned.survey import extent_of, has_size
from lvqscope.detectors.learned.working_image import working_image

# Lengths of objects, in pixels of the working image.
_TYPICAL = 24
_SMALL, _SMALLEST = 16, 10
_LARGEST = 60

_MOST_PIXELS = 30_000_000
_MOST_FRAMES = 200
_FULL_FOR_EACH_EMPTY = 3


@dataclass(frozen=True)
class Sheet:
    """The working image of a marked frame, and the upright ellipses in its marks' boxes."""

    relative: Array
    ellipses: Array


def some_frames(marked: Sequence[MarkedFrame], rng: np.random.Generator) -> list[MarkedFrame]:
    """As many as training can make use of, in a random order in which empty ones never crowd out the rest."""
    shuffled = [marked[index] for index in rng.permutation(len(marked))]
    full = [frame for frame in shuffled if frame.marks]
    empty = [frame for frame in shuffled if not frame.marks]
    turns = np.r_[np.arange(len(full)), _FULL_FOR_EACH_EMPTY * np.arange(len(empty))]
    frames = full + empty
    return [frames[index] for index in np.argsort(turns, kind="stable")[:_MOST_FRAMES]]


def working_zoom(marks: Sequence[Mark], object_length: float) -> float:
    """Small enough to be quick and to see large objects whole, and large enough to show the small ones."""
    lengths = [extent_of(mark).max() for mark in marks if has_size(mark)] or [object_length]
    small, typical, large = np.quantile(lengths, [0.05, 0.5, 0.99])
    wanted = max(_TYPICAL / typical, _SMALL / small)
    return float(min(wanted, max(_LARGEST / large, _SMALLEST / small), 1))


def read_sheets(frames: Sequence[MarkedFrame], zoom: float, rules: Detector) -> list[Sheet]:
    """Of the first frames, until the memory for them is used up."""
    sheets, pixels = [], 0
    for frame in frames:
        image = frame.read()
        ellipses = ellipses_in_boxes(centres(frame.marks), _extents(frame.marks, image, rules))
        sheets.append(Sheet(working_image(image, zoom), zoomed(ellipses, zoom)))
        pixels += sheets[-1].relative[..., 0].size
        if pixels > _MOST_PIXELS:
            break
    return sheets


def usual_contrast(sheets: Sequence[Sheet]) -> float:
    """The root mean square of the working image within a typical object."""
    grid = np.dstack(np.meshgrid(*[np.linspace(-0.35, 0.35, 7)] * 2)).reshape(-1, 2)
    contrasts = []
    for sheet in sheets:
        if len(some := sheet.ellipses[:500]):
            power = np.square(sheet.relative).mean(axis=2)
            inside = values_at(power, some[:, None, POSITION] + some[:, SIZE, None, None] * grid)
            contrasts += np.sqrt(inside.mean(axis=1)).tolist()
    return max(float(np.median(contrasts)), 1e-3)


def _extents(marks: Sequence[Mark], image: Image, rules: Detector) -> Array:
    """(marks, 2), in x and in y. A point has that of the outline that the rules find around it."""
    if not all(map(has_size, marks)):
        marks = [
            mark if has_size(mark) else Mark(mark.x, mark.y, outline=found.outline)
            for mark, found in zip(marks, rules.outline_at(image, marks), strict=True)
        ]
    return np.reshape([extent_of(mark) for mark in marks], (-1, 2))
