"""The detector that learns from marked frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection, Mark, centres
from lvqscope.core.frames import Frame
from lvqscope.core.progress import log
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.learned import network
from lvqscope.detectors.learned.ellipses import POSITION, boxes_around, zoomed
from lvqscope.detectors.learned.exposure import at_contrast_of
from lvqscope.detectors.learned.sheets import read_sheets, some_frames, usual_contrast, working_zoom
from lvqscope.detectors.learned.survey import extent_of, rules_for, shortest_object
from lvqscope.detectors.learned.working_image import working_image
from lvqscope.detectors.rejection import TOO_SMALL, UNLIKE_THE_MARKED

_WIDTHS = (16, 32, 48)
_STEPS = 2500
_STEPS_FOR_CHECK = 2000
_MARKS_FOR_ALL_STEPS = 40
"""Fewer are learned by heart sooner."""
_NEAR_MISS = 0.6
"""What reaches this share of the threshold is still listed, as rejected."""
_APART = 0.8
"""Two candidates overlap if they lie closer than this share of their two radii."""


class Candidate(NamedTuple):
    mark: Mark
    """Where an object may be, with its box."""
    score: float
    """The network's, from 0 to 1."""
    seconded: bool = False
    """Whether the rules accept an object there."""


@dataclass(frozen=True, kw_only=True)
class LearnedDetector(Detector):
    """Accepts what the network's score, with the rules' vote, lifts to the threshold."""

    rules: Detector
    """They trace the outline in each box that the network gives, and tell front from back."""
    widths: Array
    weights: Array
    """Both are the network's: see `network.unflattened`."""
    working_length: float
    """`object_length` in the pixels that the network sees."""
    contrast: float
    """The unit of the network's input: see `working_image.network_input`."""
    shortest: float = 0.0
    """In typical lengths: see `shortest_object`."""
    threshold: float = 0.4
    rules_vote: float = 0.0
    """Added to the score of whatever the rules accept. At 0 they do not search at all."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        from lvqscope.detectors.learned.training import trained_layers  # JAX takes a second to import

        rng = np.random.default_rng(examples.seed)
        frames = some_frames(examples.marked, rng)
        marks = [mark for frame in frames for mark in frame.marks]
        rules = rules_for(examples, frames)
        zoom = working_zoom(marks, rules.object_length)
        layers, contrast = network.initial_layers(_WIDTHS, rng), 1.0
        if marks:
            sheets = read_sheets(frames, zoom, rules)
            contrast = usual_contrast(sheets)
            layers = trained_layers(layers, sheets, contrast, _steps(examples, len(marks)), rng)
        else:
            log.warning("These frames hold no mark to learn from, so the rules find the objects.")
        return cls(
            rules.object_length,
            rules.polarity,
            rules.edge_width,
            rules=rules,
            widths=np.array(_WIDTHS),
            weights=network.flattened(layers, _WIDTHS),
            working_length=zoom * rules.object_length,
            contrast=contrast,
            shortest=shortest_object(rules, frames),
            rules_vote=0.0 if marks else 1.0,
        )

    def detect(self, frame: Frame) -> list[Detection]:
        candidates = self.candidates(frame.pixels)
        if self.rules_vote:
            candidates = with_votes(candidates, self.rules.detect(frame))
        listed = _without_echoes([each for each in candidates if self.merit(each) >= _NEAR_MISS], self)
        shapes = self.outline_at(frame.pixels, [each.mark for each in listed])
        objects = [
            replace(shape, reason=shape.reason or self._reason(each, shape))
            for each, shape in zip(listed, shapes, strict=True)
        ]
        return sorted(objects, key=lambda found: (found.y, found.x))

    def candidates(self, image: Image) -> list[Candidate]:
        """All that the network takes any notice of."""
        zoom = self.working_length / self.object_length
        layers = network.unflattened(self.weights, self.widths.tolist())
        ellipses, scores = at_contrast_of(working_image(image, zoom), layers, self.contrast)
        ellipses = zoomed(ellipses, 1 / zoom)
        places = np.clip(ellipses[:, POSITION], 0, np.array(image.shape[1::-1]) - 1)
        return [
            Candidate(Mark(x, y, (wide, high)), score)
            for x, y, wide, high, score in np.column_stack([places, boxes_around(ellipses), scores]).tolist()
        ]

    def merit(self, candidate: Candidate) -> float:
        """1 or more if it is an object."""
        return (candidate.score + candidate.seconded * self.rules_vote) / self.threshold

    def _reason(self, candidate: Candidate, shape: Detection) -> str:
        if self.merit(candidate) < 1:
            return UNLIKE_THE_MARKED
        return TOO_SMALL if shape.length < self.shortest * self.object_length else ""

    def orient(self, image: Image, shapes: Sequence[Detection]) -> list[Detection]:
        return self.rules.orient(image, shapes)

    def outline_at(self, image: Image, marks: Sequence[Mark]) -> list[Detection]:
        return self.rules.outline_at(image, marks)


def with_votes(candidates: Sequence[Candidate], by_rules: Sequence[Detection]) -> list[Candidate]:
    """Each object that the rules accept seconds the nearest candidate, or becomes one if none is near."""
    voted, tree = list(candidates), _tree(candidates)
    for found in by_rules:
        if found.accepted:
            distance, index = tree.query((found.x, found.y))
            if index < len(candidates) and distance < max(found.length / 2, _radius(voted[index])):
                voted[index] = voted[index]._replace(seconded=True)
            else:
                voted.append(Candidate(Mark(found.x, found.y, outline=found.outline), 0.0, seconded=True))
    return voted


def _without_echoes(candidates: Sequence[Candidate], detector: LearnedDetector) -> list[Candidate]:
    """Less the near misses that overlap an object, which would take a bite out of its outline."""
    objects = [each for each in candidates if detector.merit(each) >= 1]
    kept, tree = list(objects), _tree(objects)
    for miss in candidates:
        if detector.merit(miss) < 1:
            distance, index = tree.query((miss.mark.x, miss.mark.y))
            if not objects or distance > _APART * (_radius(miss) + _radius(objects[index])):
                kept.append(miss)
    return kept


def _tree(candidates: Sequence[Candidate]) -> KDTree:
    return KDTree(centres([each.mark for each in candidates]))


def _radius(candidate: Candidate) -> float:
    return float(extent_of(candidate.mark).mean()) / 2


def _steps(examples: Examples, marks: int) -> int:
    most = _STEPS_FOR_CHECK if examples.for_check else _STEPS
    return examples.training_steps or round(most * min(marks / _MARKS_FOR_ALL_STEPS, 1) ** 0.5)
