"""Follow a frame whose heads are much fainter or stronger than those of the survey, as in a new sample."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from lvqscope.detectors.heads.search import Candidate, find_candidates
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.seeds import typical

if TYPE_CHECKING:
    from lvqscope.detectors.heads.rules import HeadRules

AnyHeadRules = TypeVar("AnyHeadRules", bound="HeadRules")

# As shares of the typical head's value.
_HEAD_SIZED = (0.6, 3.0)
_USUAL_STRENGTH = (0.6, 1.8)
_SEARCHED_IN_FULL = 0.3
"""A search at the known strength passes over the weaker heads of a frame that is fainter than this."""
_AS_WELL_FORMED = 0.75

_FEWEST_HEADS = 4


def at_contrast_of(scene: Scene, rules: AnyHeadRules) -> tuple[AnyHeadRules, list[Candidate]]:
    """The rules with the strength that heads have in this frame, and their candidates.

    Only a crowd of the typical size and shape changes it. The specks of an empty frame are no such crowd.
    """
    seen = candidates = find_candidates(scene, rules.look, rules.strength)
    if _level(seen, rules) < _SEARCHED_IN_FULL:
        seen = find_candidates(scene, rules.look)
    level = _level(seen, rules)
    heads = _heads_at(level, seen, rules)
    if len(heads) < _FEWEST_HEADS:
        return rules, candidates
    level = float(np.median([head.strength for head in heads])) / rules.strength
    # Stronger heads may be one class of two, if heads of the known strength are there too.
    if level > _USUAL_STRENGTH[0] and (level < _USUAL_STRENGTH[1] or _heads_at(1, seen, rules)):
        return rules, candidates
    rules = replace(rules, strength=level * rules.strength, mass=level * rules.mass)
    return rules, find_candidates(scene, rules.look, rules.strength)


def well_formed_share(candidates: Sequence[Candidate], rules: "HeadRules") -> float:
    """Among the candidates of about the typical size and strength."""
    peers = _peers_at(1, candidates, rules)
    return len(_well_formed(peers, rules)) / max(len(peers), 1)


def _level(candidates: Sequence[Candidate], rules: "HeadRules") -> float:
    """The strength of the frame's leading objects of a head's size, over the known one."""
    return typical(np.array([one.strength for one in _sized(candidates, rules)]), frames=1) / rules.strength


def _heads_at(level: float, candidates: Sequence[Candidate], rules: "HeadRules") -> list[Candidate]:
    """The well-formed candidates of about that strength, if they are as common there as among real heads."""
    peers = _peers_at(level, candidates, rules)
    heads = _well_formed(peers, rules)
    # Where few heads are well formed, as small refractile ones, their share also varies more.
    least_share = min(_AS_WELL_FORMED, rules.well_formed) * rules.well_formed
    return heads if len(heads) >= least_share * len(peers) else []


def _peers_at(level: float, candidates: Sequence[Candidate], rules: "HeadRules") -> list[Candidate]:
    weakest, strongest = (share * level * rules.strength for share in _USUAL_STRENGTH)
    return [one for one in _sized(candidates, rules) if weakest < one.strength < strongest]


def _sized(candidates: Sequence[Candidate], rules: "HeadRules") -> list[Candidate]:
    smallest, largest = (share * rules.area for share in _HEAD_SIZED)
    return [one for one in candidates if smallest < one.area < largest]


def _well_formed(candidates: Sequence[Candidate], rules: "HeadRules") -> list[Candidate]:
    return [one for one in candidates if one.is_well_formed(rules.area, rules.elongation)]
