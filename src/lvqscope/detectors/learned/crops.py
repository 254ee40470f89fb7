"""Batches of randomly changed crops of the marked frames, and the maps that the network should give for them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.detectors.learned.ellipses import POSITION, SIZE, STRETCH
from lvqscope.detectors.learned.network import STRIDE
from lvqscope.detectors.learned.peaks import USUAL_SIZE
from lvqscope.detectors.learned.working_image import network_input

_CROP = 48
_BATCH = 12
_NEAR_MARK, _NEAR_SUSPECT = 0.45, 0.35
"""Shares of the crops. The rest lie anywhere."""
_SPREAD = 0.17
"""Of the bell on an object's centre, in its sizes."""
_LEAST_SPREAD = 1.5
_ZOOM = 0.2
_GAIN = 0.35
_TINT = 0.1
_OFFSET = 0.1
_NOISE = 0.06
_GREY = 0.05
_PASTE = 0.3
_CELLS = (np.arange(_CROP // STRIDE, dtype=np.float32) + 0.5) * STRIDE - 0.5
_PIXELS = np.arange(_CROP, dtype=np.float32)


@dataclass(frozen=True)
class Sheet:
    """The working image of a marked frame, and the upright ellipses in its marks' boxes."""

    relative: Array
    ellipses: Array


class Batch(NamedTuple):
    """Crops, and for each cell of their maps what is known about the nearest object."""

    images: Array
    heat: Array
    """1 on a centre, falling off like a bell."""
    log_size: Array
    stretch: Array
    """The part of its stretch that its box gives away, which is that along `box_axis`."""
    box_axis: Array


class Crops:
    def __init__(self, sheets: Sequence[Sheet], contrast: float, rng: np.random.Generator) -> None:
        self._sheets, self._contrast, self._rng = sheets, contrast, rng
        self._marks = np.array(
            [(index, *row) for index, sheet in enumerate(sheets) for row in sheet.ellipses]
        )
        self.suspects = np.empty((0, 3))
        """Rows of a sheet's index, x and y: the places that the network gets wrong."""

    def batch(self) -> Batch:
        images, objects = zip(*(self._crop() for _ in range(_BATCH)), strict=True)
        targets = zip(*map(_targets, objects), strict=True)
        return Batch(self._relit(np.array(images)), *(np.array(part, np.float32) for part in targets))

    def _crop(self) -> tuple[Array, Array]:
        rng = self._rng
        kind = rng.random()
        places = self.suspects if kind > 1 - _NEAR_SUSPECT and len(self.suspects) else self._marks
        index, *centre = places[rng.integers(len(places)), :3]
        if _NEAR_MARK < kind <= 1 - _NEAR_SUSPECT:
            index = rng.integers(len(self._sheets))
            centre = rng.random(2) * self._sheets[index].relative.shape[1::-1]
        sheet = self._sheets[int(index)]
        image, objects = self._turned(sheet, sheet.ellipses, centre, _CROP * rng.uniform(0.25, 0.75, 2))
        while rng.random() < _PASTE:
            objects = self._paste(image, objects)
        return image, objects

    def _turned(
        self, sheet: Sheet, ellipses: Array, source: Sequence[float], target: Array
    ) -> tuple[Array, Array]:
        """A crop, turned, zoomed and mirrored at random, that shows `source` at `target`.

        With it come its objects, as rows of x, y, size, known stretch and the box's axis.
        """
        rng = self._rng
        angle, zoom = rng.uniform(0, math.tau), math.exp(rng.uniform(-_ZOOM, _ZOOM))
        mirror = 1 if rng.random() < 0.5 else -1
        cosine, sine = zoom * math.cos(angle), zoom * math.sin(angle)
        turn = np.array([[cosine, -mirror * sine], [sine, mirror * cosine]])
        shift = target - turn @ source
        image = cv2.warpAffine(sheet.relative, np.column_stack([turn, shift]), (_CROP, _CROP))
        positions = ellipses[:, POSITION] @ turn.T + shift
        near = np.abs(positions - _CROP / 2).max(axis=1) < _CROP / 2 + ellipses[:, SIZE] / 2
        objects = np.empty((near.sum(), 6))
        objects[:, POSITION], objects[:, SIZE] = positions[near], zoom * ellipses[near, SIZE]
        objects[:, 3], objects[:, 4:] = (
            ellipses[near, STRETCH.start],
            (math.cos(2 * angle), math.sin(2 * angle)),
        )
        return image, objects

    def _paste(self, image: Array, objects: Array) -> Array:
        """Lay another object against one of the crop's, since few marked frames hold few clumps."""
        rng = self._rng
        mark = self._marks[rng.integers(len(self._marks))]
        size = mark[1 + SIZE]
        target = _CROP * rng.uniform(0.15, 0.85, 2)
        if len(objects) and rng.random() < 0.7:
            host, angle = objects[rng.integers(len(objects))], rng.uniform(0, math.tau)
            apart = rng.uniform(0.7, 1.05) * (host[SIZE] + size) / 2
            target = host[POSITION] + apart * np.array([math.cos(angle), math.sin(angle)])
        if (np.hypot(*(objects[:, POSITION] - target).T) < 0.33 * (objects[:, SIZE] + size)).any():
            return objects
        patch, pasted = self._turned(self._sheets[int(mark[0])], mark[None, 1:], mark[1:3], target)
        if len(pasted):
            distance = np.hypot(_PIXELS - target[0], _PIXELS[:, None] - target[1])
            cover = np.clip((0.52 * pasted[0, SIZE] - distance) / 1.5 + 0.5, 0, 1)
            image += cover[..., None] * (patch - image)
        return np.concatenate([objects, pasted])

    def _relit(self, images: Array) -> Array:
        rng = self._rng
        each = (len(images), 1, 1)
        colours = np.eye(3) + rng.normal(0, _TINT / 2, (len(images), 3, 3))
        colours[rng.random(len(images)) < _GREY] = np.array([[0.299], [0.587], [0.114]])
        colours *= np.exp(rng.uniform(-_GAIN, _GAIN, each))
        pixels = images.reshape(len(images), -1, 3) @ colours.astype(np.float32)
        offsets = rng.normal(0, _OFFSET, each) + rng.normal(0, _OFFSET / 2, (len(images), 1, 3))
        grain = rng.random(pixels.shape, np.float32) - 0.5
        pixels += self._contrast * offsets.astype(np.float32)
        pixels += (3.5 * self._contrast * _NOISE * rng.random(each) ** 2).astype(np.float32) * grain
        return network_input(pixels.reshape(images.shape), self._contrast)


def _targets(objects: Array) -> tuple[Array, Array, Array, Array]:
    """The fields of `Batch` after the first, for one crop."""
    if not len(objects):
        objects = np.array([[-10 * _CROP, 0, USUAL_SIZE, 0, 0, 0]])
    x, y, size = objects[:, :3].T.astype(np.float32)[:, :, None, None]
    spread = np.maximum(_SPREAD * size, _LEAST_SPREAD)
    distances = ((_CELLS - x) / spread) ** 2 + ((_CELLS[:, None] - y) / spread) ** 2
    nearest = objects[distances.argmin(axis=0)]
    heat = np.exp(-0.5 * np.minimum(distances.min(axis=0), 40))
    return heat, np.log(nearest[..., SIZE] / USUAL_SIZE), nearest[..., 3], nearest[..., 4:]
