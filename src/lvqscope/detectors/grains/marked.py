"""The outline of the grain at each of some marks, however little shows there."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS, Mark, centres
from lvqscope.core.outlines import evenly_spaced
from lvqscope.detectors.grains.edges import Edges
from lvqscope.detectors.grains.points import batches, to_complex, to_xy
from lvqscope.detectors.grains.tracing import COARSE, FINE, Ellipses, traced

_SIZES_AT_POINT = 2 ** np.arange(-1.5, 2, 0.5)
"""The diameters tried, in typical lengths."""
_SIZES_IN_BOX = np.array([0.95])
_GROWTH_AT_POINT, _GROWTH_IN_BOX = 1.4, 1.15
_DRIFT_AT_POINT, _DRIFT_IN_BOX = 0.4, 0.2
"""How far the centre may move from the mark, in radii."""
_SMALLEST_RADIUS = 1.5
"""In pixels."""

_SMALL_DOUBT, _LARGE_DOUBT = 0.2, 0.05
_DRIFT_DOUBT = 0.2
_NEIGHBOUR_DOUBT = 0.5
"""For reaching a whole radius past the next mark."""
_NEIGHBOURS = 8
_FAIR_SHARE = (0.2, 0.8)
"""Of the way to a neighbour, each mark gets at least the one and at most the other."""


def grains_at(edges: Edges, marks: Sequence[Mark], object_length: float) -> list[Array]:
    """One outline for each of one or more marks. A traced mark keeps its own, and bounds the others."""
    places = centres(marks)
    distances, nearest = KDTree(places).query(places, range(1, _NEIGHBOURS + 2))
    outlines = np.empty((len(marks), OUTLINE_POINTS), np.complex64)
    for index, mark in enumerate(marks):
        if mark.outline is not None:
            outlines[index] = to_complex(evenly_spaced(mark.outline))
    for boxed in (False, True):
        group = np.flatnonzero([mark.outline is None and bool(mark.box) == boxed for mark in marks])
        for chosen in (group[batch] for batch in batches(len(group))):
            boxes = np.array([marks[index].box or (object_length, object_length) for index in chosen])
            outlines[chosen] = _best(edges, to_complex(places[chosen]), boxes, boxed, distances[chosen, 1])
    bounded = _bounded(outlines, to_complex(places), nearest)
    return [
        evenly_spaced(to_xy(bounded[index]) if mark.outline is None else mark.outline)
        for index, mark in enumerate(marks)
    ]


def _best(edges: Edges, places: Array, boxes: Array, boxed: bool, room: Array) -> Array:
    """Trace each mark from one or several sizes, and keep the outline with the most support."""
    sizes, growth, drift = (
        (_SIZES_IN_BOX, _GROWTH_IN_BOX, _DRIFT_IN_BOX)
        if boxed
        else (_SIZES_AT_POINT, _GROWTH_AT_POINT, _DRIFT_AT_POINT)
    )
    across, down = np.maximum(boxes / 2, _SMALLEST_RADIUS).T
    radius, stretch = (np.outer(half / 2, sizes).ravel() for half in (across + down, across - down))
    start = Ellipses(np.repeat(places, len(sizes)), radius, stretch.astype(complex))
    guesses = start
    for _ in range(2):
        guesses = _held(traced(edges, guesses, COARSE)[1], start, growth, drift)
    outlines, fitted = traced(edges, guesses, FINE)
    size = np.log(fitted.radius / np.repeat((across + down) / 2, len(sizes)))
    merit = (
        edges.support(outlines).mean(axis=1)
        - np.maximum(-_SMALL_DOUBT * size, _LARGE_DOUBT * size)
        - _DRIFT_DOUBT * np.abs(fitted.centre - start.centre) / fitted.radius
        - _NEIGHBOUR_DOUBT * np.maximum(1 - np.repeat(room, len(sizes)) / fitted.radius, 0)
    )
    best = merit.reshape(len(places), -1).argmax(axis=1)
    return outlines[np.arange(len(places)) * len(sizes) + best]


def _held(moved: Ellipses, start: Ellipses, growth: float, drift: float) -> Ellipses:
    radius = np.clip(moved.radius, start.radius / growth, start.radius * growth)
    shift = moved.centre - start.centre
    centre = start.centre + shift / np.maximum(np.abs(shift) / (drift * radius), 1)
    return replace(moved, centre=centre, radius=radius, stretch=moved.stretch * radius / moved.radius)


def _bounded(outlines: Array, places: Array, nearest: Array) -> Array:
    """Each outline, drawn back to the chord where it and a neighbour's would cross if they were circles."""
    whole, own = outlines - places[:, None], np.arange(len(places))
    rays = whole.copy()
    for other in nearest.T:
        exists = (other < len(places)) & (other != own)
        mine, theirs = own[exists], other[exists]
        way = places[theirs] - places[mine]
        # Marks on one spot are taken to lie a pixel apart, and so share the grain.
        way = np.where(np.abs(way) < 1, np.exp(1j * (mine + theirs)) * np.sign(theirs - mine), way)[:, None]
        reach, their_reach = ((part / way).real.max(axis=1) for part in (whole[mine], -whole[theirs]))
        chord = np.clip((1 + reach**2 - their_reach**2) / 2, *_FAIR_SHARE)
        chord[reach + their_reach < 1] = np.inf
        rays[mine] /= np.maximum((rays[mine] / way).real / chord[:, None], 1)
    return places[:, None] + rays
