"""Which of a scene's overlapping candidates are its objects, and why some of those are no grains."""

import math
from dataclasses import dataclass, replace
from statistics import fmean

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Detection
from lvqscope.core.outlines import evenly_spaced, measure
from lvqscope.detectors import rejection
from lvqscope.detectors.grains.candidates import Candidate, Candidates
from lvqscope.detectors.grains.debris import blur_limit, is_bubble, is_soot
from lvqscope.detectors.grains.scene import GrainScene
from lvqscope.detectors.grains.standard import Standard

# Lengths, in typical lengths.
_SHORTEST, _SHORTEST_STAINED = 0.3, 0.2
_LONGEST = 5.0

_FEWEST_PIXELS = 5
"""Across any object. Noise is round on a smaller scale."""

_HIDDEN_SUPPORT = 0.75
"""What a stretch of an oval counts for where another grain or the border hides it."""
_LEAST_SEEN_SUPPORT = 0.5
_IN_FIBRE_DOUBT = 0.12
_MOST_OVERLAP = 0.45
"""As a share of either grain's area."""

_SOLID = 0.88
_ELONGATION_DOUBT = 0.15
"""For each factor of e between a piece's length and its width."""
_INSIDE, _WHOLLY = 0.6, 0.85
"""Shares of an oval: it belongs to the piece that holds the one, and is the same grain from the other."""
_FREE, _MOSTLY_FREE = 0.9, 0.7
_ROUGHER = 0.1
"""A free piece's outline is preferred to its one oval's, unless it has this much less support."""

# The ovals in a piece are parts of one grain, such as air sacs, if they leave much of it uncovered,
# if they leave some and are no smoother than it, or if there are three without a waist between them.
_EXPLAINED = 0.7
_FILLED, _AS_SMOOTH = 0.9, 0.03
_LOBES = 3


@dataclass(frozen=True)
class Found:
    shape: Detection
    candidate: Candidate


@dataclass(frozen=True)
class _Patch:
    """The pixels inside an outline."""

    box: tuple[slice, slice]
    inside: Array

    @property
    def area(self) -> int:
        return max(int(np.count_nonzero(self.inside)), 1)

    def of(self, image: Array) -> Array:
        return image[self.box][self.inside]

    def paint(self, image: Array, value: int) -> None:
        image[self.box][self.inside] = value


@dataclass
class _Claims:
    """The ovals chosen so far, numbered from 1."""

    numbers: Array
    """For each pixel; 0 where it is still free."""
    ovals: dict[int, Candidate]
    areas: dict[int, int]

    def under(self, patch: _Patch) -> dict[int, int]:
        """How many of the patch's pixels each oval holds."""
        counts = np.bincount(patch.of(self.numbers))
        return {number: int(counts[number]) for number in np.flatnonzero(counts).tolist() if number}

    def add(self, oval: Candidate, patch: _Patch) -> None:
        number = len(self.ovals) + 1
        self.ovals[number], self.areas[number] = oval, patch.area
        replace(patch, inside=patch.inside & (self.numbers[patch.box] == 0)).paint(self.numbers, number)


def select(candidates: Candidates, standard: Standard) -> list[Found]:
    """The best ovals that leave each other room, and then the pieces that these do not account for."""
    scene = candidates.scene
    patches = [_patch(_corners(piece.outline, scene.signal.shape)) for piece in candidates.pieces]
    fibres = np.zeros(scene.signal.shape, bool)
    for candidate, patch in zip(candidates.pieces, patches, strict=True):
        if candidate.piece and candidate.piece.fibrous:
            patch.paint(fibres, True)
    claims = _best_ovals(candidates.ovals, fibres, standard)

    found, ovals = [], dict(claims.ovals)
    for candidate, patch in zip(candidates.pieces, patches, strict=True):
        shape, under = measure(candidate.outline), claims.under(patch)
        reason = _fault(candidate, shape, standard)
        own = {number: count for number, count in under.items() if count > _INSIDE * claims.areas[number]}
        if own and not reason and _is_one_grain(candidate, patch.area, own, claims):
            for number in own:
                ovals.pop(number, None)
        elif sum(under.values()) > _MOST_OVERLAP * patch.area or (own and reason != rejection.FIBRE):
            continue
        found.append(Found(replace(shape, reason=reason), candidate))
    found += [Found(measure(evenly_spaced(oval.outline)), oval) for oval in ovals.values()]
    blurriest = blur_limit([item.candidate for item in found], standard)
    return [
        Found(replace(item.shape, reason=_reason(item, scene, standard, blurriest)), item.candidate)
        for item in found
    ]


def _best_ovals(ovals: list[Candidate], fibres: Array, standard: Standard) -> _Claims:
    needed = {oval: standard.support_needed(oval) for oval in ovals if oval.support > _LEAST_SEEN_SUPPORT}
    claims = _Claims(np.zeros(fibres.shape, np.int32), {}, {})
    for oval in sorted(needed, key=lambda oval: needed[oval] - oval.support):
        corners = _corners(oval.outline, fibres.shape)
        x, y = corners.T
        middle = (y[0] + y[len(y) // 2]) // 2, (x[0] + x[len(x) // 2]) // 2
        if claims.numbers[middle]:
            continue
        hidden = (claims.numbers[y, x] > 0) | np.isnan(oval.point_support)
        support = np.fmax(oval.point_support, _HIDDEN_SUPPORT * hidden).sum() / len(x)
        if support < needed[oval] + _IN_FIBRE_DOUBT * fibres[middle]:
            continue
        patch = _patch(corners)
        under = claims.under(patch)
        covers = any(count > _MOST_OVERLAP * claims.areas[number] for number, count in under.items())
        if not covers and sum(under.values()) <= _MOST_OVERLAP * patch.area:
            claims.add(oval, patch)
    return claims


def _fault(candidate: Candidate, shape: Detection, standard: Standard) -> str:
    """What speaks against a piece's outline."""
    assert candidate.piece
    if candidate.piece.fibrous:
        return rejection.FIBRE
    support = candidate.support - _ELONGATION_DOUBT * math.log(shape.length / shape.width)
    is_solid = candidate.piece.solidity > _SOLID
    if is_solid and support > standard.support_needed(candidate):
        return ""
    if standard.unstained(candidate):
        return rejection.SOOT
    return rejection.OUT_OF_FOCUS if is_solid and standard.blurred(candidate) == 1 else rejection.RAGGED


def _is_one_grain(candidate: Candidate, area: int, own: dict[int, int], claims: _Claims) -> bool:
    """Whether a faultless piece takes the place of its ovals, given how many of its pixels each holds."""
    assert candidate.piece
    covered = sum(own.values()) / area
    lead = candidate.support - fmean(claims.ovals[number].support for number in own)
    has_parts = covered < _EXPLAINED or len(own) == _LOBES or (covered < _FILLED and lead > -_AS_SMOOTH)
    if has_parts and candidate.piece.free > _MOSTLY_FREE:
        return True
    (number, count), *others = own.items()
    is_same = not others and count > _WHOLLY * claims.areas[number]
    return is_same and lead > -_ROUGHER and candidate.piece.free > _FREE


def _reason(found: Found, scene: GrainScene, standard: Standard, blurriest: float) -> str:
    shape, candidate = found.shape, found.candidate
    shortest = _SHORTEST_STAINED if standard.well_stained(candidate) else _SHORTEST
    if shape.length < max(shortest * scene.object_length, _FEWEST_PIXELS):
        return rejection.TOO_SMALL
    if shape.reason == rejection.FIBRE:
        return rejection.FIBRE
    if scene.absorbing and is_bubble(candidate, shape):
        return rejection.BUBBLE
    if scene.absorbing and is_soot(candidate, standard):
        return rejection.SOOT
    if shape.length > _LONGEST * scene.object_length:
        return rejection.TOO_LARGE
    return shape.reason or (rejection.OUT_OF_FOCUS if candidate.blur > blurriest else "")


def _corners(outline: Array, shape: tuple[int, ...]) -> Array:
    """The nearest pixels of an image of this shape."""
    return np.minimum(np.maximum(np.rint(outline), 0), (shape[1] - 1, shape[0] - 1)).astype(np.int32)


def _patch(corners: Array) -> _Patch:
    left, top, columns, rows = cv2.boundingRect(corners)
    inside = cv2.fillPoly(np.zeros((rows, columns), np.uint8), [corners - (left, top)], 1)
    return _Patch((slice(top, top + rows), slice(left, left + columns)), inside.view(bool))
