"""What a candidate is judged against: a frame may be paler than the rest, and so may a stain."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.detectors.heads.colour import hues_of, leading_hue, same_stain
from lvqscope.detectors.heads.search import Candidate
from lvqscope.detectors.quality import sharpness
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.seeds import typical

if TYPE_CHECKING:
    from lvqscope.detectors.heads.rules import HeadRules

# As shares of the typical head's value.
_PALEST_FRAME, _PALEST_STAIN = 0.45, 0.15
_VOTING_AREA = 0.6
_VOTING_STRENGTH = 0.75
_LEAST_SHARPNESS = 0.5


def usual_heads(scene: Scene, candidates: Sequence[Candidate], rules: "HeadRules") -> list["HeadRules"]:
    """For each candidate, the typical head of its stain in this frame."""
    strengths = np.array([candidate.strength for candidate in candidates]) / rules.strength
    sized = np.array([candidate.area > _VOTING_AREA * rules.area for candidate in candidates], bool)
    # Two typical heads vote too, and decide in a frame with hardly any.
    in_frame = _paler(rules, max(float(np.median([*_strong(strengths[sized]), 1, 1])), _PALEST_FRAME))
    usual = [in_frame] * len(candidates)
    # The colours of what is refractile come from the optics.
    if sized.any() and not rules.refractile:
        hues = hues_of(scene, [candidate.shape for candidate in candidates])
        hue = np.array(rules.hue) if any(rules.hue) else leading_hue(hues[sized], strengths[sized] ** 3)
        others = np.flatnonzero(~same_stain(hues, hue)).tolist()
        stained = of_another_stain(scene, [candidates[index] for index in others], hues[others], in_frame)
        for place, typical_head in stained.items():
            usual[others[place]] = typical_head
    return usual


def of_another_stain(
    scene: Scene, candidates: Sequence[Candidate], hues: Array, rules: "HeadRules"
) -> dict[int, "HeadRules"]:
    """By index, the typical head of each candidate's own stain, if well-formed heads show one."""
    in_scene = rules.at_length(scene.object_length)

    # Dust on the optics and halos have a hue of their own too, but no sharp edge.
    @cache
    def in_focus(index: int) -> bool:
        return sharpness(scene.signal, [candidates[index].shape], in_scene) > _LEAST_SHARPNESS

    strengths = np.array([candidate.strength for candidate in candidates]) / rules.strength
    voters = [
        index
        for index, candidate in enumerate(candidates)
        if strengths[index] > _PALEST_STAIN
        and candidate.is_well_formed(rules.area, rules.elongation)
        and in_focus(index)
    ]
    return {
        # That stain may not show tails at all.
        index: replace(_paler(rules, float(np.median(_strong(strengths[voters][kin])))), tail=0.0)
        for index, kin in enumerate(same_stain(hues, hues[voters]))
        if kin.any() and in_focus(index)
    }


def _strong(strengths: Array) -> Array:
    return strengths[strengths > _VOTING_STRENGTH * typical(strengths, frames=1)]


def _paler(rules: "HeadRules", level: float) -> "HeadRules":
    level = min(level, 1)
    return replace(rules, strength=level * rules.strength, mass=level * rules.mass)
