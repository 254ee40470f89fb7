"""The detector that learns from marked frames."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial import KDTree

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.frames import Frame
from lvqscope.core.progress import log
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.learned import network
from lvqscope.detectors.learned.ellipses import POSITION, radii_of, zoomed
from lvqscope.detectors.learned.peaks import find_ellipses
from lvqscope.detectors.learned.sheets import boxes_of, read_sheets, some_frames, usual_contrast, working_zoom
from lvqscope.detectors.learned.working_image import working_image
from lvqscope.detectors.rejection import UNLIKE_THE_MARKED
from lvqscope.detectors.rules.survey import typical_length

_WIDTHS = (16, 32, 48)
_STEPS = 3000
_NEAR_MISS = 0.6
"""What scores this share of the threshold is still listed, as rejected."""


class Candidate(NamedTuple):
    detection: Detection
    score: float
    """The network's, from 0 to 1."""
    seconded: bool = False
    """Whether the rules accept it."""


@dataclass(frozen=True, kw_only=True)
class LearnedDetector(Detector):
    """Accepts what the network's score, with the rules' vote, lifts to the threshold."""

    rules: Detector
    """They tell front from back."""
    widths: Array
    weights: Array
    working_length: float
    """`object_length` in the pixels that the network sees."""
    contrast: float
    threshold: float = 0.4
    rules_vote: float = 0.0
    """Added to the score of whatever the rules accept. At 0 they do not search at all."""

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        from lvqscope.detectors.learned.training import trained_layers  # JAX takes a second to import

        rng = np.random.default_rng(examples.seed)
        frames = some_frames(examples.marked, rng)
        marks = [mark for frame in frames for mark in frame.marks]
        sized = [mark for mark in marks if mark.box or mark.outline is not None]
        length = examples.object_length or (typical_length(boxes_of(sized, 0).max(1)) if sized else None)
        rules = examples.rules.fit(replace(examples, object_length=length))
        if marks:
            boxes = [boxes_of(frame.marks, rules.object_length) for frame in frames]
            zoom = working_zoom(np.concatenate(boxes).max(axis=1))
            sheets = read_sheets(frames, boxes, zoom)
            contrast = usual_contrast(sheets)
            steps = examples.training_steps or (_STEPS // 2 if examples.for_check else _STEPS)
            layers = trained_layers(sheets, contrast, _WIDTHS, steps, rng)
        else:
            log.warning("These frames hold no mark to learn from, so the rules find the objects.")
            zoom, contrast, layers = 8 / rules.object_length, 1.0, network.initial_layers(_WIDTHS, rng)
        return cls(
            rules.object_length,
            rules.polarity,
            rules.edge_width,
            rules=rules,
            widths=np.array(_WIDTHS),
            weights=network.flattened(layers, _WIDTHS),
            working_length=zoom * rules.object_length,
            contrast=contrast,
            rules_vote=0.0 if marks else 1.0,
        )

    def detect(self, frame: Frame) -> list[Detection]:
        candidates = self.candidates(frame.pixels, _NEAR_MISS * self.threshold - self.rules_vote)
        if self.rules_vote:
            candidates = with_votes(candidates, self.rules.detect(frame))
        return self.judged(candidates)

    def candidates(self, image: Image, least: float) -> list[Candidate]:
        """What the network scores above `least`."""
        zoom = self.working_length / self.object_length
        layers = network.unflattened(self.weights, self.widths.tolist())
        ellipses, scores = find_ellipses(layers, working_image(image, zoom), self.contrast, max(least, 0.1))
        marks = [
            Mark(*ellipse[POSITION], box=tuple(2 * np.hypot(*radii_of(ellipse))))
            for ellipse in zoomed(ellipses, 1 / zoom)
        ]
        return list(map(Candidate, self.rules.outline_at(image, marks), scores.tolist()))

    def judged(self, candidates: Sequence[Candidate]) -> list[Detection]:
        """The accepted candidates and the near misses, from the top of the frame down."""
        objects = []
        for found, score, seconded in candidates:
            merit = (score + seconded * self.rules_vote) / self.threshold
            if merit >= 1:
                objects.append(found)
            elif merit >= _NEAR_MISS:
                objects.append(replace(found, reason=found.reason or UNLIKE_THE_MARKED))
        return sorted(objects, key=lambda found: (found.y, found.x))

    def orient(self, image: Image, shapes: Sequence[Detection]) -> list[Detection]:
        return self.rules.orient(image, shapes)

    def outline_at(self, image: Image, marks: Sequence[Mark]) -> list[Detection]:
        return self.rules.outline_at(image, marks)


def with_votes(candidates: Sequence[Candidate], by_rules: Sequence[Detection]) -> list[Candidate]:
    """Each object that the rules accept seconds the nearest candidate, or becomes one if none is near."""
    voted = list(candidates)
    tree = KDTree(np.reshape([(each.detection.x, each.detection.y) for each in candidates], (-1, 2)))
    for found in by_rules:
        if found.accepted:
            distance, index = tree.query((found.x, found.y))
            if index < len(candidates) and distance < max(found.length, voted[index].detection.length) / 2:
                voted[index] = voted[index]._replace(seconded=True)
            else:
                voted.append(Candidate(found, 0.0, seconded=True))
    return voted
