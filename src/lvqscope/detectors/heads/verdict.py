"""Which candidates are sperm heads, judged against the typical head of their own stain.

Shape alone rejects nothing: misshapen heads are what a lab wants to count.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from lvqscope.core.detection import Detection
from lvqscope.core.outlines import widened
from lvqscope.core.pixels import values_at
from lvqscope.detectors.heads.colour import slide_is_stained
from lvqscope.detectors.heads.front import ROUND
from lvqscope.detectors.heads.search import Candidate, find_candidates
from lvqscope.detectors.heads.stains import of_another_stain, usual_heads
from lvqscope.detectors.heads.tails import Tails, find_tails
from lvqscope.detectors.rejection import NO_TAIL, TOO_FAINT, TOO_LARGE, TOO_SMALL
from lvqscope.detectors.rules.scene import Scene

if TYPE_CHECKING:
    from lvqscope.detectors.heads.rules import HeadRules

# Limits, as shares of the typical head's value.
WORTH_LISTING = 0.25
_AREA = (0.3, 7.0)
_LEAST_CORE = 0.55
_LEAST_MASS = (0.36, 0.53)
"""On a clean slide, and on one with as many specks as heads, where what is doubtful is mostly a speck."""
_LEAST_STRENGTH = 0.52
"""Where all heads are alike. The limit falls as they differ more."""
_HEAVY_MASS, _HEAVY_AREA = 1.55, 1.3
_PALEST_OPPOSITE = 0.3
"""For heads of the other polarity."""

_SPREADS_BELOW = 4
"""How many interquartile ranges a head's strength may lie below the typical one, on a log scale."""
_SMALLNESS_POWER = 0.75
_TAIL_WORTH = 1.3
"""How much a clearer tail raises the logarithm of a refractile core's strength."""
_PLAIN_TAILS = 0.8
_MISSING_TAIL, _CORE_WITHOUT_TAIL = -0.15, -0.3
"""Compared with the typical tail. Refractile cores are often round, so it takes more to reject one."""
_UNBROKEN_TAIL = 0.95
_ONE_END = 0.3
"""By how much a tail beats any line at the other end. Where two tails cross, lines leave both ends."""

_BESIDE = np.array([0.1, 0.25, 0.4])
"""Beyond the outline, in head lengths."""
_ALONG = np.linspace(-1.25, 1.25, 11)
_CURVATURES = np.linspace(-0.6, 0.6, 9)[:, None, None]
_ARCS = (_ALONG + 0.5j * _CURVATURES * _ALONG**2) * np.exp(1j * np.pi * np.arange(24) / 24)[:, None]
"""Through a candidate's centre, in head lengths: straight and bent, in all directions."""
_GOES_ON = 0.6
"""As a share of the candidate's contrast."""


Judged: TypeAlias = tuple[Detection, Tails]
"""A head, with the reason if it is rejected, and its tails."""


def judged_heads(scene: Scene, candidates: Sequence[Candidate], rules: "HeadRules") -> list[Judged]:
    """Every candidate that is worth listing."""
    return [
        _judged(scene, candidate, usual)
        for candidate, usual in zip(candidates, usual_heads(scene, candidates, rules), strict=True)
        if candidate.strength > WORTH_LISTING * usual.strength
    ]


def heads_of_other_polarity(scene: Scene, rules: "HeadRules") -> list[Judged]:
    """Under a negative stain, such as nigrosin, one class may be darker than the slide and one brighter."""
    if rules.refractile or not slide_is_stained(scene) or -scene.signal.min() < _PALEST_OPPOSITE * rules.mass:
        return []
    candidates = [
        candidate
        for candidate in find_candidates(scene.inverted, rules.look, rules.strength, least=_PALEST_OPPOSITE)
        if not _is_halo(scene, candidate)
    ]
    usual = of_another_stain(scene.inverted, candidates, np.zeros((len(candidates), 3)), rules)
    judged = (_judged(scene.inverted, candidates[index], usual[index]) for index in usual)
    return [(head, tails) for head, tails in judged if head.accepted]


def _is_halo(scene: Scene, opposite: Candidate) -> bool:
    """Whether a candidate of the other polarity lies beside something stronger than itself."""
    beside = values_at(scene.signal, widened(opposite.shape, _BESIDE * scene.object_length))
    return bool(beside.max(initial=0) >= opposite.contrast)


def _judged(scene: Scene, candidate: Candidate, usual: "HeadRules") -> Judged:
    tails = find_tails(scene.signal, candidate.shape, scene.object_length, usual.refractile)
    reason = _reason(candidate, tails, usual)
    if not reason and _part_of_something_larger(scene, candidate):
        reason = TOO_LARGE
    return replace(candidate.shape, reason=reason), tails


def _reason(candidate: Candidate, tails: Tails, usual: "HeadRules") -> str:
    strength, mass = candidate.strength / usual.strength, candidate.mass / usual.mass
    area, tail = candidate.area / usual.area, tails.clearest - usual.tail
    if area > _AREA[1]:
        return TOO_LARGE
    is_round = candidate.elongation < ROUND - 1
    if usual.refractile:
        # Refractile debris outshines many heads, so a tail can make up for a dim core.
        if strength * math.exp(_TAIL_WORTH * tail) < _LEAST_CORE:
            return TOO_FAINT
        return NO_TAIL if is_round and tail < _CORE_WITHOUT_TAIL else ""
    has_tail = tails.clearest > _UNBROKEN_TAIL and abs(tails.backwards) > _ONE_END
    if has_tail and candidate.is_well_formed(usual.area, usual.elongation):
        return ""
    least_mass = np.interp(usual.specks_per_head, (0, 1), _LEAST_MASS)
    if area < _AREA[0] or mass * min(area, 1) ** _SMALLNESS_POWER < least_mass:
        return TOO_SMALL if area < min(strength, 1) else TOO_FAINT
    if strength < min(math.exp(-_SPREADS_BELOW * usual.spread), _LEAST_STRENGTH):
        return TOO_FAINT
    unusual = (mass > _HEAVY_MASS and area > _HEAVY_AREA) or is_round
    return NO_TAIL if unusual and usual.tail > _PLAIN_TAILS and tail < _MISSING_TAIL else ""


def _part_of_something_larger(scene: Scene, candidate: Candidate) -> bool:
    """Whether it goes on to both sides, as a piece of a fibre, of a bubble's rim or of a large cell does."""
    if candidate.is_closed:
        return False
    arcs = complex(candidate.shape.x, candidate.shape.y) + scene.object_length * _ARCS
    points = np.stack([arcs.real, arcs.imag], axis=-1)
    solid = values_at(scene.signal, points) > _GOES_ON * candidate.contrast
    return bool((solid | (values_at(scene.visible, points) == 0)).all(axis=-1).any())
