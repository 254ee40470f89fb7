"""Which candidates are sperm heads, judged against the typical head of their data set.

Shape alone rejects nothing: misshapen heads are what a lab wants to count.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from lvqscope.core.arrays import Image
from lvqscope.core.detection import Detection
from lvqscope.detectors.heads.front import face_head
from lvqscope.detectors.heads.search import Candidate, find_candidates
from lvqscope.detectors.heads.tails import Tails, find_tails
from lvqscope.detectors.rejection import NO_TAIL, TOO_FAINT, TOO_LARGE, TOO_SMALL
from lvqscope.detectors.rules.base import Rules
from lvqscope.detectors.rules.front import density_backwards
from lvqscope.detectors.rules.scene import Scene, prepare_scene
from lvqscope.detectors.rules.seeds import typical

# Limits, as shares of the typical head's value.
_WORTH_TRACING = 0.2
_WORTH_LISTING = 0.25
_AREA = (0.3, 7.0)
_LEAST_CORE = 0.55
_LEAST_MASS = (0.36, 0.53)
"""On a clean slide, and on one with as many specks as heads, where what is doubtful is mostly a speck."""
_LEAST_STRENGTH = 0.52
"""Where all heads are alike. The limit falls as they differ more."""
_HEAVY = 1.55

_ROUND = 1.12
"""Length over width."""
_PLAIN_TAILS = 0.8
_MISSING_TAIL = -0.15
_SURVEYED_HEADS = 300
_CORE = 0.6
"""The share of a refractile head's length that shines, and is outlined."""


@dataclass(frozen=True)
class _Examined:
    candidate: Candidate
    tails: Tails
    denser_back: bool


@dataclass(frozen=True)
class _Census:
    """The candidates of several frames."""

    strength: float
    clear: list[_Examined]
    """Some of those that come near the typical strength."""
    specks_per_head: float


@dataclass(frozen=True)
class HeadRules(Rules):
    spread: float = 1.0
    """How much the strength differs between heads: the logarithm of the ratio of its quartiles."""
    mass: float = 0.0
    """A typical head's signal, summed over its surroundings."""
    area: float = 0.0
    """A typical head's area, in squares of `object_length`."""
    specks_per_head: float = 0.0
    """How dirty the slides are: the number of weak blobs for each clear head."""
    refractile: bool = False
    """Whether heads shine while their tails are dark, or the reverse, as small heads do in phase contrast."""
    tail: float = 0.0
    """How clearly a typical head's tail shows: see `tails.Tails`."""
    dense_back: float = 1.0
    """From 1 if heads are denser at the back, as most stains show them, to -1 if they are denser in front."""

    SIZES_TRIED: ClassVar[int] = 2

    @property
    def outlined_share(self) -> float:
        return _CORE if self.refractile else 1.0

    def scene(self, image: Image) -> Scene:
        return prepare_scene(image, self.object_length, self.polarity)

    def face(self, scene: Scene, shape: Detection) -> Detection:
        return face_head(scene.signal, shape, find_tails(scene, shape), self.dense_back, self.refractile)

    def find(self, scene: Scene) -> list[Detection]:
        candidates = find_candidates(scene, self.refractile, _WORTH_TRACING * self.strength)
        usual = _adapted(self, candidates)
        found = []
        for candidate in candidates:
            if candidate.strength > _WORTH_LISTING * usual.strength:
                tails = find_tails(scene, candidate.shape)
                head = face_head(scene.signal, candidate.shape, tails, self.dense_back, self.refractile)
                found.append(replace(head, reason=_reason(candidate, tails, usual)))
        return found

    def surveyed(self, scenes: Sequence[Scene]) -> Self:
        census = _census(scenes, refractile=True)
        # The margin keeps heads without visible tails, whose lines are all noise, among the solid ones.
        leads = [head.tails.clearest(True) - head.tails.clearest(False) for head in census.clear]
        refractile = sum(leads) > 0.03 * len(leads)
        if not refractile:
            census = _census(scenes, refractile=False)
        heads = [head.candidate for head in census.clear]
        if not heads:
            return self
        low, high = np.quantile([head.strength for head in heads], [0.25, 0.75])
        return replace(
            self,
            strength=census.strength,
            spread=math.log(high / low) if len(heads) >= 20 else self.spread,
            mass=float(np.median([head.mass for head in heads])),
            area=float(np.median([head.area for head in heads])),
            specks_per_head=census.specks_per_head,
            refractile=refractile,
            tail=float(np.median([head.tails.clearest(refractile) for head in census.clear])),
            dense_back=_dense_back(census.clear, refractile),
        )


def _reason(candidate: Candidate, tails: Tails, usual: HeadRules) -> str:
    strength, mass = candidate.strength / usual.strength, candidate.mass / usual.mass
    area = candidate.area / usual.area
    tail = tails.clearest(usual.refractile) - usual.tail
    if area > _AREA[1]:
        return TOO_LARGE
    if usual.refractile:
        # Refractile debris outshines many heads, so a tail can make up for a dim core.
        return TOO_FAINT if strength * math.exp(1.3 * tail) < _LEAST_CORE else ""
    if area < _AREA[0] or mass * min(area, 1) ** 0.75 < np.interp(usual.specks_per_head, (0, 1), _LEAST_MASS):
        return TOO_SMALL if area < min(strength, 1) else TOO_FAINT
    if strength < min(math.exp(-4 * usual.spread), _LEAST_STRENGTH):
        return TOO_FAINT
    unusual = (mass > _HEAVY and area > 1.3) or candidate.shape.length < _ROUND * candidate.shape.width
    return NO_TAIL if unusual and usual.tail > _PLAIN_TAILS and tail < _MISSING_TAIL else ""


def _adapted(rules: HeadRules, candidates: list[Candidate]) -> HeadRules:
    """Follow a frame that is paler than the rest, but not so far that debris passes for heads."""
    sized = [found.strength for found in candidates if found.area > 0.6 * rules.area]
    strengths = np.array(sized) / rules.strength
    # Two typical heads vote too, and decide in a frame with hardly any.
    votes = [*strengths[strengths > 0.75 * typical(strengths, frames=1)], 1, 1]
    level = float(np.clip(np.median(votes), 0.45, 1))
    return replace(rules, strength=level * rules.strength, mass=level * rules.mass)


def _census(scenes: Sequence[Scene], refractile: bool) -> _Census:
    frames = [(scene, found) for scene in scenes if (found := find_candidates(scene, refractile))]
    pooled = [(scene, candidate) for scene, found in frames for candidate in found]
    strengths = np.array([candidate.strength for _, candidate in pooled])
    # Specks get a smaller vote than anything of a head's size.
    sizes = np.minimum([candidate.area for _, candidate in pooled], 0.3)
    strength = typical(strengths, len(frames), votes=sizes)
    clear = np.flatnonzero((strengths > 0.7 * strength) & (strengths < 2 * strength))
    specks = np.count_nonzero((strengths > _WORTH_LISTING * strength) & (strengths < 0.6 * strength))
    examined = [
        _Examined(head, find_tails(scene, head.shape), density_backwards(scene.signal, head.shape) > 0)
        for scene, head in (pooled[index] for index in clear[:: len(clear) // _SURVEYED_HEADS + 1])
    ]
    return _Census(strength, examined, float(specks / max(len(clear), 1)))


def _dense_back(heads: list[_Examined], refractile: bool) -> float:
    """How often the tail leaves the denser half. Where few tails show, that is taken for granted."""
    votes = np.array([head.tails.backwards(refractile) * (1 if head.denser_back else -1) for head in heads])
    votes = np.sign(votes[np.abs(votes) > 0.25])
    prior = 0.1 * len(heads)
    return float((votes.sum() + prior) / (len(votes) + prior))
