"""What the typical head of a few frames looks like."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from lvqscope.detectors.heads.colour import hues_of, leading_hue
from lvqscope.detectors.heads.exposure import well_formed_share
from lvqscope.detectors.heads.hooks import mostly_hooked
from lvqscope.detectors.heads.search import Candidate, Look, find_candidates
from lvqscope.detectors.heads.tails import Tails, find_tails
from lvqscope.detectors.heads.verdict import WORTH_LISTING
from lvqscope.detectors.rules.front import density_backwards
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.seeds import typical

if TYPE_CHECKING:
    from lvqscope.detectors.heads.rules import HeadRules

AnyHeadRules = TypeVar("AnyHeadRules", bound="HeadRules")

# As shares of the typical strength.
_CLEAR = (0.7, 2.0)
_SPECK = (WORTH_LISTING, 0.6)

_FULL_VOTE_AREA = 0.3
"""In squares of the length. Specks get a smaller vote than anything of a head's size."""
_SURVEYED_HEADS = 300
_HEADS_FOR_SPREAD = 20
_HEADS_FOR_HOOKS = 25
_REFRACTILE_LEAD = 0.03
"""The margin keeps heads without visible tails, whose lines are all noise, among the solid ones."""
_DECIDED_TAIL = 0.25
_DENSE_BACK_PRIOR = 0.1
"""Votes for a dense back that are added for each head."""


@dataclass(frozen=True)
class _Head:
    scene: Scene
    candidate: Candidate

    def tails(self, refractile: bool) -> Tails:
        return find_tails(self.scene.signal, self.candidate.shape, self.scene.object_length, refractile)


@dataclass(frozen=True)
class _Census:
    """The candidates of several frames."""

    strength: float
    clear: list[_Head]
    """Some of those that come near the typical strength."""
    specks_per_head: float


def with_typical_head(rules: AnyHeadRules, scenes: Sequence[Scene]) -> AnyHeadRules:
    census = _census(scenes, "refractile")
    leads = [head.tails(True).clearest - head.tails(False).clearest for head in census.clear]
    refractile = sum(leads) > _REFRACTILE_LEAD * len(leads)
    if not refractile:
        census = _census(scenes, replace(rules, refractile=False).look)
    heads = census.clear
    if not heads:
        return rules
    tails = [head.tails(refractile) for head in heads]
    hues = np.vstack([hues_of(head.scene, [head.candidate.shape]) for head in heads])
    few = heads[:: len(heads) // _HEADS_FOR_HOOKS + 1]
    low, high = np.quantile([head.candidate.strength for head in heads], [0.25, 0.75])
    rules = replace(
        rules,
        strength=census.strength,
        spread=math.log(high / low) if len(heads) >= _HEADS_FOR_SPREAD else rules.spread,
        mass=float(np.median([head.candidate.mass for head in heads])),
        area=float(np.median([head.candidate.area for head in heads])),
        elongation=float(np.median([head.candidate.elongation for head in heads])),
        hue=leading_hue(hues, np.ones(len(hues))).tolist(),
        specks_per_head=census.specks_per_head,
        refractile=refractile,
        hooked=not refractile and mostly_hooked((head.scene.signal, head.candidate.shape) for head in few),
        tail=float(np.median([tail.clearest for tail in tails])),
        dense_back=_dense_back(heads, tails),
    )
    return replace(rules, well_formed=well_formed_share([head.candidate for head in heads], rules))


def _census(scenes: Sequence[Scene], look: Look) -> _Census:
    frames = [(scene, found) for scene in scenes if (found := find_candidates(scene, look))]
    pooled = [_Head(scene, candidate) for scene, found in frames for candidate in found]
    strengths = np.array([head.candidate.strength for head in pooled])
    sizes = np.minimum([head.candidate.area for head in pooled], _FULL_VOTE_AREA)
    strength = typical(strengths, len(frames), votes=sizes)
    clear, specks = (
        np.flatnonzero((strengths > low * strength) & (strengths < high * strength))
        for low, high in (_CLEAR, _SPECK)
    )
    some = clear[:: len(clear) // _SURVEYED_HEADS + 1]
    return _Census(strength, [pooled[index] for index in some], len(specks) / max(len(clear), 1))


def _dense_back(heads: list[_Head], tails: list[Tails]) -> float:
    """How often the tail leaves the denser half. Where few tails show, that is taken for granted."""
    votes = [
        np.sign(tail.backwards * density_backwards(head.scene.signal, head.candidate.shape))
        for head, tail in zip(heads, tails, strict=True)
        if abs(tail.backwards) > _DECIDED_TAIL
    ]
    prior = _DENSE_BACK_PRIOR * len(heads)
    return float((sum(votes) + prior) / (len(votes) + prior))
