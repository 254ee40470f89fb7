"""The outline of a head whose place is known, from a user's mark or a learned detector."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.outlines import evenly_spaced, measure, outline_of_mark
from lvqscope.detectors.heads.contrast import contrast_of, weakest_edge
from lvqscope.detectors.heads.search import Look, trace_head
from lvqscope.detectors.rules.scene import Scene

_TOWARDS_NEIGHBOUR = 0.6
"""The share of the way to another mark that an outline may cover. A tip at a neighbour's side needs it."""
_USUAL_BOX = (0.7, 1.3)
"""In typical lengths. Such a box says nothing new about the size."""
_ABOVE_NOISE = 3.0
"""Times the median size of the signal, which makes two standard deviations of noise."""

# In lengths of the head.
_SHORTEST = 0.2
_BLANK_DIAMETER = 0.75
"""Where nothing shows, a point gets a circle of about a head's area."""
_NEIGHBOURHOOD = 2.0
_DRIFT = 0.4
"""How far the centre may lie from the mark."""
_PEN = 0.45
"""The radius that holds an outline in, once it has drifted off."""

_PEN_SIDES = np.array([(math.cos(turn), math.sin(turn)) for turn in np.arange(12) * math.tau / 12])


def shapes_at(scene: Scene, marks: Sequence[Mark], look: Look) -> list[Detection]:
    """One shape for each mark. Both are in the scene's pixels."""
    places = centres(marks)
    sizes = [max(scene.object_length, *(mark.box or (0,))) for mark in marks]
    near = KDTree(places).query_ball_point(places, _NEIGHBOURHOOD * np.array(sizes), return_sorted=True)
    noise = float(np.median(np.abs(scene.signal[::4, ::4])))
    tracer = _Tracer(scene, look, least_contrast=_ABOVE_NOISE * noise)
    return [tracer.shape_at(mark, _fence(places, index, near[index])) for index, mark in enumerate(marks)]


@dataclass(frozen=True)
class _Tracer:
    scene: Scene
    look: Look
    least_contrast: float

    def shape_at(self, mark: Mark, fence: Array) -> Detection:
        if mark.outline is not None:
            return measure(outline_of_mark(mark, self.scene.object_length))
        # Out of focus or seen edge on, a head may have the other polarity.
        for scene in (self.scene, self.scene.inverted):
            if found := self._found_in(scene.signal, mark, fence):
                return found
        return _inside(fence, outline_of_mark(mark, _BLANK_DIAMETER * self.scene.object_length))

    def _found_in(self, signal: Array, mark: Mark, fence: Array) -> Detection | None:
        lengths = [self.scene.object_length]
        # The head may be as large or as small as its box, or the box may be loose. The clearer edge decides.
        if mark.box and not _USUAL_BOX[0] < max(mark.box) / lengths[0] < _USUAL_BOX[1]:
            lengths.append(max(*mark.box, 1))
        shapes = (_traced(signal, mark, length, fence, self.look) for length in lengths)
        shape = max(shapes, key=lambda shape: weakest_edge(signal, shape))
        shows = contrast_of(signal, shape) > self.least_contrast and shape.length > _SHORTEST * min(lengths)
        return shape if shows else None


def _inside(fence: Array, outline: Array) -> Detection:
    """The outline with each point beyond the fence moved onto it."""
    for line in fence:
        outline = outline - np.outer(np.maximum(outline @ line[:2] - line[2], 0), line[:2])
    return measure(evenly_spaced(outline))


def _traced(signal: Array, mark: Mark, length: float, fence: Array, look: Look) -> Detection:
    shape = measure(trace_head(signal, mark.x, mark.y, length, look, fence))
    if math.dist((shape.x, shape.y), (mark.x, mark.y)) <= _DRIFT * length:
        return shape
    pen = np.column_stack([_PEN_SIDES, _PEN_SIDES @ (mark.x, mark.y) + _PEN * length])
    return measure(trace_head(signal, mark.x, mark.y, length, look, np.vstack([fence, pen])))


def _fence(places: Array, index: int, near: list[int]) -> Array:
    """The lines that keep a mark's outline off the marks `near` it, in the form that `trace` takes."""
    lines = []
    for other in near:
        if other != index:
            distance = math.dist(places[other], places[index])
            # Marks in the very same place share out what lies there, each towards a side of its own.
            step = (
                places[other] - places[index] if distance else _outward(near, other) - _outward(near, index)
            )
            normal = step / np.hypot(*step)
            lines.append((*normal, normal @ places[index] + _TOWARDS_NEIGHBOUR * distance))
    return np.array(lines, float).reshape(-1, 3)


def _outward(near: list[int], index: int) -> Array:
    turn = math.tau * near.index(index) / len(near)
    return np.array([math.cos(turn), math.sin(turn)])
