"""Held-out marked frames set the learned detector's threshold, and choose between it, the rules, or both."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from lvqscope.core.frames import Frame, MarkedFrame
from lvqscope.core.outlines import measure, outline_of_mark
from lvqscope.core.progress import progress
from lvqscope.detectors.interface import Detector
from lvqscope.detectors.learned.detector import LearnedDetector, with_votes
from lvqscope.detectors.table import HELD_OUT_PARTS
from lvqscope.evaluation.detection import Tally, tally

Name: TypeAlias = Literal["rules", "learned", "combined"]

_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75)
_VOTES = (0.2, 0.4)
_MOST_FRAMES = 60
"""Of each part. More would not change the choice."""
_FAIR_SHARE = 0.5
"""Samples stay whole if each part then gets this much of an even share of the marks."""

# What a setting must gain over the default to be believed, in standard deviations of the number of errors.
_DOUBT_OF_RULES = 1.5
_DOUBT_OF_THRESHOLD = 3.0
"""For each unit of threshold."""


@dataclass(frozen=True)
class DetectorChoice:
    detector: Detector
    """For the model, and for every frame without marks."""
    name: Name
    by_part: list[Detector]
    """For each part's own frames: trained, set and chosen by its scores on the other parts' marks."""
    tallies: dict[str, Tally]
    """Of each candidate on the held-out frames, each part at the threshold that the others gave."""


class _Setting(NamedTuple):
    name: Name
    threshold: float = LearnedDetector.threshold
    rules_vote: float = 0.0

    def applied_to(self, detector: LearnedDetector) -> Detector:
        return detector.rules if self.name == "rules" else self.tuned(detector)

    def tuned(self, detector: LearnedDetector) -> LearnedDetector:
        vote = max(self.rules_vote, detector.rules_vote)  # without marks to learn from, it has only the rules
        return replace(detector, threshold=self.threshold, rules_vote=vote)


_Scores: TypeAlias = Mapping[_Setting, Tally]


def held_out_parts(samples: Sequence[str], mark_counts: Sequence[int], seed: int) -> list[int]:
    """Each marked frame's part, so that all hold about as many marks. Samples stay whole if they can."""
    rng = np.random.default_rng(seed)
    parts = _dealt(samples, mark_counts, rng)
    marks = np.bincount(parts, mark_counts, HELD_OUT_PARTS)
    if marks.min() > _FAIR_SHARE * marks.mean():
        return parts
    return _dealt(range(len(samples)), mark_counts, rng)


def choose_detector(
    final: Detector, held_out: Sequence[tuple[Detector, Sequence[MarkedFrame]]], auto: bool
) -> DetectorChoice:
    """`final` has learned from all marked frames, and each detector of `held_out` from all but its frames.

    Without `auto` only the threshold is chosen.
    """
    settings = [_Setting("learned", threshold) for threshold in _THRESHOLDS]
    if auto:
        settings += [_Setting("combined", t + vote / 2, vote) for t in _THRESHOLDS for vote in _VOTES]
        settings.append(_Setting("rules"))
    scores = [_scored(_learned(detector), frames, settings) for detector, frames in held_out]
    by_part, tallies = [], dict[str, Tally]()
    for part, (detector, _) in enumerate(held_out):
        others = scores[:part] + scores[part + 1 :]
        by_part.append(_best(settings, others).applied_to(_learned(detector)))
        for name in dict.fromkeys(setting.name for setting in settings):
            best = _best([setting for setting in settings if setting.name == name], others)
            tallies[name] = tallies.get(name, Tally()) + scores[part][best]
    chosen = _best(settings, scores)
    return DetectorChoice(chosen.applied_to(_learned(final)), chosen.name, by_part, tallies)


def _learned(detector: Detector) -> LearnedDetector:
    assert isinstance(detector, LearnedDetector)
    return detector


def _dealt(groups: Sequence[object], mark_counts: Sequence[int], rng: np.random.Generator) -> list[int]:
    """The group with the most marks first, each to the part that has the fewest marks, or else groups."""
    totals = Counter[object]()
    for index in rng.permutation(len(groups)):
        totals[groups[index]] += mark_counts[index]
    loads = [(0, 0)] * HELD_OUT_PARTS
    parts = {}
    for group, marks in totals.most_common():
        part = parts[group] = loads.index(min(loads, key=lambda load: load if marks else load[::-1]))
        loads[part] = (loads[part][0] + marks, loads[part][1] + 1)
    return [parts[group] for group in groups]


def _scored(
    detector: LearnedDetector, frames: Sequence[MarkedFrame], settings: Sequence[_Setting]
) -> _Scores:
    scores = dict.fromkeys(settings, Tally())
    ask_rules = detector.rules_vote or _Setting("rules") in settings
    for frame in progress(frames[:: len(frames) // _MOST_FRAMES + 1], "Checking the detector"):
        image = frame.read()
        by_rules = detector.rules.detect(Frame(image)) if ask_rules else []
        candidates = with_votes(detector.candidates(image), by_rules)
        # Tracing the outlines would take longer than all else, and hardly move a centre.
        shapes = [measure(outline_of_mark(each.mark, detector.object_length)) for each in candidates]
        for setting in settings:
            merits = map(setting.tuned(detector).merit, candidates)
            accepted = [shape for shape, merit in zip(shapes, merits, strict=True) if merit >= 1]
            found = by_rules if setting.name == "rules" else accepted
            scores[setting] += tally(frame.marks, found, detector.object_length, image.shape)
    return scores


def _best(settings: Sequence[_Setting], parts: Sequence[_Scores]) -> _Setting:
    """The highest F1, where a setting is handicapped by how far it lies from the default."""
    totals = {setting: sum((part[setting] for part in parts), Tally()) for setting in settings}
    top = max(totals.values(), key=lambda total: total.f1)
    errors = top.misses + top.extras
    noise = (errors + 1) ** 0.5 / (2 * top.hits + errors + 1)

    def merit(setting: _Setting) -> float:
        shift = abs(setting.threshold - setting.rules_vote / 2 - LearnedDetector.threshold)
        doubt = _DOUBT_OF_THRESHOLD * shift + _DOUBT_OF_RULES * (setting.name != "learned")
        return totals[setting].f1 - doubt * noise

    return max(settings, key=merit)
