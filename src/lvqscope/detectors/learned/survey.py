"""What the marks say about the objects: how long they are, and whether they are dark or bright.

A survey without marks can take debris for the objects, and the marks know better.
"""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.distance import pdist

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark, centres
from lvqscope.core.frames import MarkedFrame
from lvqscope.core.names import Polarity
from lvqscope.core.pixels import to_grey, values_at
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.rules.survey import typical_length

_FRAMES = 8
_MARKS_A_FRAME = 50
_RAYS = np.column_stack([wave(np.linspace(0, 2 * np.pi, 32, endpoint=False)) for wave in (np.cos, np.sin)])
_RADII = 2 ** np.arange(0.5, 8.6, 0.125)
"""In pixels: the circles on which a mark's surroundings are sampled."""
_FINEST_RADIUS = 12
"""Larger circles are sampled on a reduced copy, where grain and ornament are smoothed away."""
_EDGE_SPAN = 3
"""How many circles apart the two sides of an edge are taken."""
_AGREEMENT = 1.6
"""Within this factor of the length around the points, the rules' own measure is the finer one."""
_DECISIVE = 0.8
_MEASURED_FRAMES = 30
_SMALLEST_QUANTILE = 0.01
_BELOW_THE_SMALLEST = 0.8


def rules_for(examples: Examples, frames: Sequence[MarkedFrame]) -> Detector:
    """The preset's rules, fitted to the kind of object that is marked in `frames`."""
    frames = [frame for frame in frames if frame.marks]
    if not frames:
        return examples.rules.fit(examples)
    circles = np.concatenate([_circles(frame) for frame in frames[:_FRAMES]])
    lengths = [_length_of(mark) for frame in frames for mark in frame.marks if has_size(mark)]
    length = examples.object_length or round(typical_length(lengths or [_edge_diameter(circles)]), 1)
    examples = replace(examples, polarity=examples.polarity or _polarity(circles, length))
    if not examples.object_length and not lengths:
        unaided = examples.rules.fit(examples)
        if 1 / _AGREEMENT < unaided.object_length / length < _AGREEMENT:
            return unaided
    return examples.rules.fit(replace(examples, object_length=length))


def shortest_object(rules: Detector, frames: Sequence[MarkedFrame]) -> float:
    """A length, as a share of the typical one, that is well below that of the smallest marked objects.

    The network is taught to ignore size within wide limits, so a scrap of the right colour can pass. Lengths
    are those of the rules' outlines, since boxes may be loose.
    """
    shapes = (
        shape for frame in frames[:_MEASURED_FRAMES] for shape in rules.outline_at(frame.read(), frame.marks)
    )
    lengths = [shape.length / rules.object_length for shape in shapes if shape.accepted]
    return _BELOW_THE_SMALLEST * float(np.quantile(lengths or [0], _SMALLEST_QUANTILE, method="lower"))


def has_size(mark: Mark) -> bool:
    return mark.box is not None or mark.outline is not None


def extent_of(mark: Mark) -> Array:
    """In x and in y, of a mark that `has_size`."""
    return np.maximum(np.array(mark.box) if mark.outline is None else np.ptp(mark.outline, axis=0), 1.0)


def _length_of(mark: Mark) -> float:
    return float(extent_of(mark).max() if mark.outline is None else pdist(mark.outline).max(initial=1))


def _circles(frame: MarkedFrame) -> Array:
    """(marks, radii, rays): the brightness around some of the marks. Beyond the border it is the border's."""
    grey, zoom = to_grey(frame.read()), 1.0
    places = centres(frame.marks[:: len(frame.marks) // _MARKS_A_FRAME + 1])
    circles = []
    for radius in _RADII:
        if radius * zoom > _FINEST_RADIUS:
            grey, zoom = cv2.pyrDown(grey), zoom / 2
        points = (places[:, None] + radius * _RAYS) * zoom
        circles.append(values_at(grey, np.clip(points, 0, np.array(grey.shape[::-1]) - 1)))
    return np.stack(circles, axis=1)


def _edge_diameter(circles: Array) -> float:
    """Of the circle around a typical mark across which the brightness changes most, on most rays."""
    steps = np.median(np.abs(circles[:, _EDGE_SPAN:] - circles[:, :-_EDGE_SPAN]), axis=2)
    radii = np.sqrt(_RADII[_EDGE_SPAN:] * _RADII[:-_EDGE_SPAN])
    return 2 * float(np.median(radii[steps.argmax(axis=1)]))


def _polarity(circles: Array, length: float) -> Polarity | None:
    """None unless most marks agree, which clear grains and heads with halos may not."""
    inner, outer = np.clip(_RADII.searchsorted([0.35 * length, length]), 1, len(_RADII) - 1)
    inside = np.average(circles[:, :inner].mean(axis=2), axis=1, weights=_RADII[:inner] ** 2)
    brighter = np.mean(inside > np.median(circles[:, outer], axis=1))
    return "bright" if brighter > _DECISIVE else "dark" if brighter < 1 - _DECISIVE else None
