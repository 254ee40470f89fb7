"""Pollen grains: whatever has a smooth, closed edge, alone or in a clump."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import ClassVar, Self

import cv2
import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection, Mark
from lvqscope.core.outlines import measure
from lvqscope.core.pixels import blur, disc, rescale
from lvqscope.detectors.grains.candidates import Candidates, find_candidates
from lvqscope.detectors.grains.debris import BLURRIEST_GRAIN
from lvqscope.detectors.grains.edges import Edges
from lvqscope.detectors.grains.marked import grains_at
from lvqscope.detectors.grains.scene import GrainScene, grain_scene
from lvqscope.detectors.grains.selection import Found, select
from lvqscope.detectors.grains.standard import Standard, standard_of
from lvqscope.detectors.rules.base import Rules
from lvqscope.detectors.rules.front import face_front
from lvqscope.detectors.rules.seeds import SEED_LENGTH, noise_floor, peaks, solid_blobs, typical

_CLEAN_SUPPORT = 0.8
_CLEAN_SIZE = 0.5
"""The standard is set by grains with at least this support, and this size in typical lengths."""
_PALE_FRAME = 0.7  # of the typical strength
_FEWEST_CLEAN = 3
_RIM_WIDENING = 2
_STRENGTH_SMOOTHING = 0.15 * SEED_LENGTH
_ABOVE_FINE_NOISE = 4
_EMPTIEST, _ABOVE_EMPTIEST = 0.1, 3


@dataclass(frozen=True)
class GrainRules(Standard, Rules[GrainScene]):
    OTHER_SCALES: ClassVar[tuple[float, ...]] = (0.35, 2.0)

    def scene(self, image: Image) -> GrainScene:
        return grain_scene(image, self.object_length, self.polarity)

    def face(self, scene: GrainScene, shape: Detection) -> Detection:
        return face_front(scene.signal, shape)

    def find(self, scene: GrainScene) -> list[Detection]:
        grains = self._if_pale(scene) or select(find_candidates(scene, self.strength), self)
        return [self.face(scene, found.shape) for found in grains]

    def _if_pale(self, scene: GrainScene) -> list[Found]:
        """The objects at a pale frame's own strength, if clean grains show that it holds more than debris."""
        strength = typical(_blob_strengths(scene), frames=1)
        if not 0 < strength < _PALE_FRAME * self.strength:
            return []
        grains = select(find_candidates(scene, strength), self)
        return grains if sum(map(_is_clean, grains)) >= _FEWEST_CLEAN else []

    def outline_at(self, image: Image, marks: Sequence[Mark]) -> list[Detection]:
        def outlined(scene: GrainScene, near: Sequence[Mark]) -> list[Detection]:
            return list(map(measure, grains_at(Edges.of(scene, self.strength), near, scene.object_length)))

        return self.at_marks(image, marks, outlined)

    def surveyed(self, scenes: Sequence[GrainScene]) -> Self:
        return self.trial(scenes)[0]

    def trial(self, scenes: Sequence[GrainScene]) -> tuple[Self, list[list[Detection]]]:
        """Only clean grains count as typical, as debris may outnumber them."""
        strengths = [found for scene in scenes if len(found := _blob_strengths(scene))]
        strength = typical(np.concatenate([[], *strengths]), len(strengths))
        if not strength:
            return self, [[] for _ in scenes]
        frames = [_uncut(find_candidates(scene, strength)) for scene in scenes]
        clean = [[found for found in frame if _is_clean(found)] for frame in frames]
        standard = standard_of(
            [found.candidate for frame in clean for found in frame],
            _clutter([found.shape for frame in frames for found in frame]),
        )
        shapes = [
            [scene.to_frame(found.shape) for found in frame]
            for scene, frame in zip(scenes, clean, strict=True)
        ]
        return replace(self, strength=strength, **asdict(standard)), shapes

    def plausibility(self, objects: Sequence[Detection], blob_evidence: float) -> float:
        """The area of the clean grains. Blobs say little where soot and bubbles are the strongest."""
        return sum(grain.length * grain.width for grain in objects)


def _uncut(candidates: Candidates) -> list[Found]:
    return [found for found in select(candidates, Standard()) if not candidates.scene.cuts(found.shape)]


def _is_clean(found: Found) -> bool:
    candidate = found.candidate
    is_smooth = candidate.support > _CLEAN_SUPPORT and candidate.blur < BLURRIEST_GRAIN
    return found.shape.accepted and candidate.size > _CLEAN_SIZE and is_smooth


def _clutter(shapes: Sequence[Detection]) -> float:
    areas = [shape.length * shape.width for shape in shapes]
    return float(np.average([not shape.accepted for shape in shapes], weights=areas)) if shapes else 0.0


def _blob_strengths(scene: GrainScene) -> Array:
    zoom = SEED_LENGTH / scene.object_length
    # Widened first, so that a rim counts like a filled disc.
    small = cv2.dilate(rescale(scene.signal, zoom), disc(_RIM_WIDENING))
    response = solid_blobs(small)
    # Debris can fill a slide so that it looks like coarse noise, but then the finest detail is quiet.
    x, y = peaks(response, min(noise_floor(response, scene), _ABOVE_FINE_NOISE * scene.noise)).T
    smooth = blur(small, _STRENGTH_SMOOTHING)
    strengths = smooth[y, x]
    # Noise in hue has no sign, and so lifts the whole signal.
    return strengths[strengths > np.quantile(smooth, _EMPTIEST) + _ABOVE_EMPTIEST * scene.noise]
