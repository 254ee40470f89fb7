"""The marked frames made ready for training: how large their objects are, and at what scale to see them."""

from collections.abc import Sequence

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark
from lvqscope.core.frames import MarkedFrame
from lvqscope.core.pixels import values_at
from lvqscope.detectors.learned.crops import Sheet
from lvqscope.detectors.learned.ellipses import POSITION, SIZE, ellipses_in_boxes, zoomed
from lvqscope.detectors.learned.working_image import working_image

# In pixels of the working image.
_TYPICAL = 14
_SMALL = 8
_LARGE = 40

_MOST_PIXELS = 12_000_000
_MOST_FRAMES = 200


def some_frames(marked: Sequence[MarkedFrame], rng: np.random.Generator) -> list[MarkedFrame]:
    """As many as training can make use of, in a random order in which empty ones never get ahead."""
    shuffled = [marked[index] for index in rng.permutation(len(marked))]
    full, empty = (
        [frame for frame in shuffled if frame.marks],
        [frame for frame in shuffled if not frame.marks],
    )
    turns = [*range(len(full)), *range(1, 3 * len(empty), 3)]
    return [(full + empty)[index] for index in np.argsort(turns, kind="stable")[:_MOST_FRAMES]]


def boxes_of(marks: Sequence[Mark], point_size: float) -> Array:
    """(marks, 2): the extents in x and y."""
    boxes = [
        np.ptp(m.outline, axis=0) if m.outline is not None else m.box or (point_size,) * 2 for m in marks
    ]
    return np.maximum(np.reshape(boxes, (-1, 2)), 1.0)


def working_zoom(lengths: Array) -> float:
    """Small enough to be quick and to see large objects whole, and large enough to show the small ones."""
    small, typical, large = np.quantile(lengths, [0.05, 0.5, 0.97])
    return float(min(max(_TYPICAL / typical, min(_SMALL / small, _LARGE / large)), 1))


def read_sheets(frames: Sequence[MarkedFrame], boxes: Sequence[Array], zoom: float) -> list[Sheet]:
    """Of the first frames, until the memory for them is used up."""
    sheets, pixels = [], 0
    for frame, sides in zip(frames, boxes, strict=True):
        centres = np.reshape([(mark.x, mark.y) for mark in frame.marks], (-1, 2))
        sheets.append(
            Sheet(working_image(frame.read(), zoom), zoomed(ellipses_in_boxes(centres, sides), zoom))
        )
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
