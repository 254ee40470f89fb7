"""Batches of randomly changed crops of the marked frames, and the maps that the network should give."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.detectors.learned.ellipses import POSITION, SIZE, STRETCH
from lvqscope.detectors.learned.network import STRIDE, USUAL_SIZE
from lvqscope.detectors.learned.sheets import Sheet
from lvqscope.detectors.learned.working_image import network_input

_CROP = 64
_BATCH = 10
_PIXELS = np.arange(_CROP, dtype=np.float32)
_CELLS = (_PIXELS[: _CROP // STRIDE] + 0.5) * STRIDE - 0.5

_ANYWHERE = 0.2
"""The share of the crops that are not aimed at a mark or a suspect."""
_MOST_SUSPECTS = 0.45
"""Their largest share of the aims."""
_SMALL_BY = 2.0
"""Marks up to this many times smaller than the median are aimed at more often, by the square of that."""
_SPREAD = 0.17
"""Of the bell on an object's centre, in its sizes."""
_LEAST_SPREAD = 0.65 * STRIDE

# The largest changes. The first three are logarithms of a factor.
_ZOOM = 0.2
_SQUEEZE = 0.08
_GAIN = 0.35
_BLUR = 0.15
"""The weight of a pixel's neighbours. Below zero it sharpens."""
_NOISE = 0.2
# Standard deviations.
_TINT = 0.05
_OFFSET = 0.1
_GREY = 0.05
"""The share of the crops without colour."""
_LUMA = (0.299, 0.587, 0.114)

_PASTE = 0.3
"""The chance of one more pasted object."""
_PASTE_IN_CLUMP = 0.7
# Between two centres, in the sum of their radii.
_CLUMPED = (0.7, 1.05)
_CLOSEST = 0.66
_FEATHER = 1.5
"""In pixels: how soft the edge of a pasted disc is."""

# The columns that follow position and size in the rows of a crop's objects. See `Batch`.
_KNOWN_STRETCH, _BOX_AXIS, _COLUMNS = 3, slice(4, 6), 6


class Batch(NamedTuple):
    """Crops, and for each cell of their maps what is known about the nearest object."""

    images: Array
    heat: Array
    """1 on a centre, falling off like a bell."""
    log_size: Array
    stretch: Array
    """The part of its stretch that its box gives away, which is that along `box_axis`."""
    box_axis: Array


class _Aim(NamedTuple):
    sheet: Sheet
    ellipse: Array
    is_marked: bool


class Crops:
    def __init__(self, sheets: Sequence[Sheet], contrast: float, rng: np.random.Generator) -> None:
        self._sheets, self._contrast, self._rng = sheets, contrast, rng
        marks = [_Aim(sheet, ellipse, True) for sheet in sheets for ellipse in sheet.ellipses]
        # Small objects look most like debris, and a detector that loses them skews every share.
        sizes = np.array([mark.ellipse[SIZE] for mark in marks])
        turns = np.rint(2 * np.clip(np.median(sizes) / sizes, 1, _SMALL_BY) ** 2).astype(int)
        self._marks = [mark for mark, count in zip(marks, turns, strict=True) for _ in range(count)]
        self._suspects: list[_Aim] = []
        self._suspect_share = 0.0

    def suspect(self, mistakes: Sequence[tuple[Sheet, Array]]) -> None:
        """Aim at these ellipses too, which the network has taken for objects in some of the sheets.

        The last few that it takes are mostly forgotten marks. So that it does not learn those by heart,
        earlier suspects stay, and all together are aimed at only as often as their number warrants.
        """
        found = [_Aim(sheet, ellipse, False) for sheet, ellipses in mistakes for ellipse in ellipses]
        marks = sum(len(sheet.ellipses) for sheet, _ in mistakes)
        self._suspects += found
        share = min(len(found) / (len(found) + marks + 1), _MOST_SUSPECTS)
        self._suspect_share = max(share, self._suspect_share)

    def batch(self) -> Batch:
        images, objects = zip(*(self._crop() for _ in range(_BATCH)), strict=True)
        targets = (np.array(part, np.float32) for part in zip(*map(_targets, objects), strict=True))
        return Batch(network_input(np.array(images), self._contrast), *targets)

    def _aim(self) -> _Aim:
        aims = self._suspects if self._rng.random() < self._suspect_share else self._marks
        return aims[self._rng.integers(len(aims))]

    def _crop(self) -> tuple[Array, Array]:
        rng = self._rng
        if rng.random() < _ANYWHERE:
            sheet = self._sheets[int(rng.integers(len(self._sheets)))]
            centre = rng.random(2) * sheet.relative.shape[1::-1]
        else:
            sheet, ellipse, _ = self._aim()
            centre = ellipse[POSITION]
        image, objects = self._turned(sheet, centre, _CROP * rng.uniform(0.25, 0.75, 2))
        while rng.random() < _PASTE:
            objects = self._paste(image, objects)
        return self._relit(image), objects

    def _turned(self, sheet: Sheet, source: Array, target: Array) -> tuple[Array, Array]:
        """A crop, turned, zoomed and mirrored at random, that shows `source` at `target`, and its objects."""
        rng = self._rng
        angle, zoom = rng.uniform(0, math.tau), math.exp(rng.uniform(-_ZOOM, _ZOOM))
        squeeze = math.exp(rng.uniform(-_SQUEEZE, _SQUEEZE))
        mirror = 1 if rng.random() < 0.5 else -1
        cosine, sine = math.cos(angle), math.sin(angle)
        turn = np.array([[cosine, -sine], [sine, cosine]]) * (zoom * squeeze, mirror * zoom / squeeze)
        shift = target - turn @ source
        image = cv2.warpAffine(sheet.relative, np.column_stack([turn, shift]), (_CROP, _CROP))
        positions = sheet.ellipses[:, POSITION] @ turn.T + shift
        near = np.abs(positions - _CROP / 2).max(axis=1) < (_CROP + sheet.ellipses[:, SIZE]) / 2
        objects = np.empty((near.sum(), _COLUMNS))
        objects[:, POSITION] = positions[near]
        objects[:, SIZE] = zoom * sheet.ellipses[near, SIZE]
        objects[:, _KNOWN_STRETCH] = sheet.ellipses[near, STRETCH.start] + 2 * math.log(squeeze)
        objects[:, _BOX_AXIS] = math.cos(2 * angle), math.sin(2 * angle)
        return image, objects

    def _paste(self, image: Array, objects: Array) -> Array:
        """Lay an object or a suspect on `image`, mostly against an object, to make more clumps."""
        rng = self._rng
        sheet, ellipse, is_marked = self._aim()
        touching = (objects[:, SIZE] + ellipse[SIZE]) / 2
        target = _CROP * rng.uniform(0.15, 0.85, 2)
        if len(objects) and rng.random() < _PASTE_IN_CLUMP:
            host, angle = rng.integers(len(objects)), rng.uniform(0, math.tau)
            way = rng.uniform(*_CLUMPED) * touching[host] * np.array([math.cos(angle), math.sin(angle)])
            target = objects[host, POSITION] + way
        if (np.hypot(*(objects[:, POSITION] - target).T) < _CLOSEST * touching).any():
            return objects
        patch, pasted = self._turned(Sheet(sheet.relative, ellipse[None]), ellipse[POSITION], target)
        for x, y, size in pasted[:, : SIZE + 1]:  # none if it lies outside the crop
            depth = size / 2 - np.hypot(_PIXELS - x, _PIXELS[:, None] - y)
            cover = np.clip(depth / _FEATHER + 0.8, 0, 1).astype(np.float32)
            image[:] = cv2.blendLinear(patch, image, cover, 1 - cover)
        return np.concatenate([objects, pasted]) if is_marked else objects

    def _relit(self, image: Array) -> Array:
        """With another focus, colour, gain, background and noise."""
        rng = self._rng
        blur = rng.uniform(-_BLUR, _BLUR)
        focus = np.array([blur, 1 - 2 * blur, blur])
        colours = np.array([_LUMA] * 3) if rng.random() < _GREY else rng.normal(np.eye(3), _TINT)
        gain = math.exp(rng.uniform(-_GAIN, _GAIN))
        offsets = self._contrast * (rng.normal(0, _OFFSET) + rng.normal(0, _OFFSET / 2, 3))
        image = cv2.transform(cv2.sepFilter2D(image, -1, focus, focus), np.c_[gain * colours, offsets])
        noise = self._contrast * _NOISE * rng.random() ** 2
        return image + noise * (rng.random(image.shape, np.float32) - 0.5)


def _targets(objects: Array) -> tuple[Array, Array, Array, Array]:
    """The fields of `Batch` after the first, for one crop."""
    if not len(objects):
        objects = np.array([[-10 * _CROP, 0, USUAL_SIZE, 0, 0, 0]])
    x, y, size = objects[:, : SIZE + 1].T.astype(np.float32)[:, :, None, None]
    spread = np.maximum(_SPREAD * size, _LEAST_SPREAD)
    distances = ((_CELLS - x) / spread) ** 2 + ((_CELLS[:, None] - y) / spread) ** 2
    nearest = objects[distances.argmin(axis=0)]
    heat = np.exp(-0.5 * np.minimum(distances.min(axis=0), 40))  # the processor is slow on tinier numbers
    log_size = np.log(nearest[..., SIZE] / USUAL_SIZE)
    return heat, log_size, nearest[..., _KNOWN_STRETCH], nearest[..., _BOX_AXIS]
