"""Which candidates are sperm heads, judged against the typical head of their data set.

Shape alone rejects nothing: misshapen heads are what a lab wants to count.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lvqscope.imaging.front import density_backwards, face_front
from lvqscope.imaging.head_search import Candidate, find_candidates
from lvqscope.imaging.objects import Calibration, Detection
from lvqscope.imaging.rejection import ROUND_WITHOUT_TAIL, TOO_FAINT, TOO_LARGE, TOO_SMALL
from lvqscope.imaging.scene import Scene
from lvqscope.imaging.seeds import typical
from lvqscope.imaging.tails import Tails, find_tails

# Limits, as shares of the typical head's value.
_WORTH_TRACING = 0.2
_WORTH_LISTING = 0.27
_SMALLEST_AREA = 0.35
_LARGEST_AREA = 7.0
_LEAST_MASS = 0.47
_LEAST_STRENGTH = (0.3, 0.65)
"""The limit lies between these: the more alike the heads of a data set are, the higher."""
_LEAST_CORE = 0.52

_ROUND = 1.15
_MISSING_TAIL = -0.3
_PLAIN_TAILS = 0.8
_SURVEYED_HEADS = 300


def find_heads(scene: Scene, calibration: Calibration) -> list[Detection]:
    """Heads and rejected objects, in the scene's pixels."""
    candidates = find_candidates(scene, calibration.refractile, _WORTH_TRACING * calibration.strength)
    here = _adapted(calibration, candidates)
    found = []
    for candidate in candidates:
        if candidate.strength > _WORTH_LISTING * here.strength:
            tails = find_tails(scene, candidate.outline.shape)
            head = face_front(
                scene.signal, candidate.outline.shape, tails.backwards(here.refractile), here.dense_back
            )
            found.append(replace(head, reason=_reason(candidate, tails, here)))
    return found


def calibrate_heads(scenes: Sequence[Scene], calibration: Calibration) -> Calibration:
    """Measure the typical head. Without any, `strength` stays 0."""
    refractile, (strength, heads) = True, _clear_heads(scenes, refractile=True)
    if sum(tails.clearest(True) - tails.clearest(False) - 0.1 for _, _, tails in heads) <= 0:
        refractile, (strength, heads) = False, _clear_heads(scenes, refractile=False)
    if not heads:
        return calibration
    low, high = np.quantile([head.strength for _, head, _ in heads], [0.25, 0.75])
    return replace(
        calibration,
        strength=strength,
        spread=float(math.log(high / low)) if len(heads) >= 20 else 1.0,
        mass=float(np.median([head.mass for _, head, _ in heads])),
        area=float(np.median([head.outline.area for _, head, _ in heads])),
        refractile=refractile,
        tail=float(np.median([tails.clearest(refractile) for _, _, tails in heads])),
        dense_back=_dense_back(heads, refractile),
    )


def _reason(candidate: Candidate, tails: Tails, usual: Calibration) -> str:
    shape = candidate.outline.shape
    strength, area = candidate.strength / usual.strength, candidate.outline.area / usual.area
    tail = tails.clearest(usual.refractile) - usual.tail
    if area > _LARGEST_AREA:
        return TOO_LARGE
    if usual.refractile:
        # Refractile debris outshines many heads, so a tail can make up for a dim core.
        return TOO_FAINT if strength * math.exp(1.2 * tail) < _LEAST_CORE else ""
    if area < _SMALLEST_AREA or candidate.mass / usual.mass * min(area, 1) ** 0.6 < _LEAST_MASS:
        return TOO_SMALL if area < min(strength, 1) else TOO_FAINT
    if strength < np.clip(math.exp(-3.5 * usual.spread), *_LEAST_STRENGTH):
        return TOO_FAINT
    if usual.tail > _PLAIN_TAILS and tail < _MISSING_TAIL and shape.length < _ROUND * shape.width:
        return ROUND_WITHOUT_TAIL
    return ""


def _adapted(calibration: Calibration, candidates: list[Candidate]) -> Calibration:
    """Follow a frame that is paler or darker than the rest, but not so far that debris passes for heads."""
    sized = [found.strength for found in candidates if found.outline.area > 0.6 * calibration.area]
    strengths = np.array(sized) / calibration.strength
    # Two typical heads vote too, and decide in a frame with hardly any.
    level = float(np.clip(np.median([*strengths[strengths > 0.75 * typical(strengths, 1)], 1, 1]), 0.45, 1))
    return replace(calibration, strength=level * calibration.strength, mass=level * calibration.mass)


def _clear_heads(
    scenes: Sequence[Scene], refractile: bool
) -> tuple[float, list[tuple[Scene, Candidate, Tails]]]:
    """The typical strength, and the candidates that come near it."""
    found = [(scene, candidates) for scene in scenes if (candidates := find_candidates(scene, refractile))]
    pooled = [(scene, candidate) for scene, candidates in found for candidate in candidates]
    strength = typical(np.array([candidate.strength for _, candidate in pooled]), len(found))
    clear = [(scene, head) for scene, head in pooled if 0.7 * strength < head.strength < 2 * strength]
    step = len(clear) // _SURVEYED_HEADS + 1
    return strength, [(scene, head, find_tails(scene, head.outline.shape)) for scene, head in clear[::step]]


def _dense_back(heads: list[tuple[Scene, Candidate, Tails]], refractile: bool) -> float:
    """How well the denser half agrees with the tail. Where tails say little, the back is taken to be denser."""
    votes = np.array(
        [
            tails.backwards(refractile) * np.sign(density_backwards(scene.signal, head.outline.shape))
            for scene, head, tails in heads
        ]
    )
    votes = votes[np.abs(votes) > 0.25]
    prior = 0.1 * len(heads)
    return float((np.sign(votes).sum() + prior) / (len(votes) + prior))
