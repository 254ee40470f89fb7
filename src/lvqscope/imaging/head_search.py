"""The outlines that may be sperm heads. `heads.py` decides which of them are."""

from dataclasses import dataclass

import cv2
import numpy as np

from lvqscope.arrays import Array
from lvqscope.imaging.objects import OUTLINE_POINTS, Detection
from lvqscope.imaging.outlines import measure, overlaps
from lvqscope.imaging.scene import Scene, blur, rescale, values_at
from lvqscope.imaging.seeds import SEED_LENGTH, noise_floor, peaks, sharp_blobs, solid_blobs
from lvqscope.imaging.tracing import trace

_RINGS = np.array([0.75, 1.25], np.float32)[:, None, None]
_WEAK_PART = round(0.15 * OUTLINE_POINTS)
_CLEARER_EDGE = 1.35
"""An outline of double size replaces those inside it if its edge is this many times as clear as theirs."""


@dataclass(frozen=True)
class Outline:
    """A traced shape in the scene's pixels, and what the signal does around it."""

    shape: Detection
    area: float
    """In squares of the object length."""
    edge: float
    """The fall of the signal across the weakest part of the outline. A piece of something larger has none."""


@dataclass(frozen=True)
class Candidate:
    outline: Outline
    strength: float
    """How far it stands out from its surroundings."""
    mass: float
    """The signal summed over a head's surroundings. Movement and defocus spread a head out, but leave this."""


def find_candidates(scene: Scene, refractile: bool, floor: float = 0.0) -> list[Candidate]:
    """Outlines that do not overlap, around all blobs that answer more strongly than `floor` and the noise."""
    search = _Search(scene, refractile, floor)
    if not search.outlines:
        return []
    return search.cores() if refractile else search.solid_heads()


class _Search:
    def __init__(self, scene: Scene, refractile: bool, floor: float) -> None:
        self.scene = scene
        # A solid head may have a pale acrosome, which belongs to it; a refractile one has a halo, which does not.
        self.knee = 1.2 if refractile else 0.5
        self.zoom = SEED_LENGTH / scene.object_length
        self.small = rescale(scene.signal, self.zoom)
        self.response = sharp_blobs(self.small) if refractile else solid_blobs(self.small)
        self.floor = max(floor, noise_floor(self.response, rescale(scene.visible, self.zoom)))
        self.outlines = self._traced(scene.signal, self.response)

    def cores(self) -> list[Candidate]:
        """Refractile heads. Halos are as bright as they are, so a closed edge counts for more than brightness."""
        brightness = self._under(blur(self.small, 0.2 * SEED_LENGTH), self.outlines)
        edges = np.array([outline.edge for outline in self.outlines])
        strengths = np.maximum(brightness, 0) ** 0.4 * np.maximum(edges, 0) ** 0.6
        kept = _best_first(strengths, overlaps([outline.shape for outline in self.outlines]))
        return [Candidate(self.outlines[index], strengths[index], brightness[index]) for index in kept]

    def solid_heads(self) -> list[Candidate]:
        """The plain blobs, those that hide beside them, and those of double size, which fall into several blobs."""
        mass = blur(np.maximum(self.small, 0), 0.375 * SEED_LENGTH)
        hidden = self._hidden()
        ordinary = self.outlines + hidden
        outlines = ordinary + self._traced(self.scene.signal, blur(mass, 0.5 * SEED_LENGTH), size=2)
        strengths, masses = self._under(self.response, outlines), self._under(mass, outlines)
        ranks = masses * np.sqrt(np.minimum([outline.area for outline in outlines], 0.5))
        ranks[len(self.outlines) : len(ordinary)] *= 0.6
        overlapping = overlaps([outline.shape for outline in outlines])
        for large in range(len(ordinary), len(outlines)):
            parts = [index for index in overlapping[large] if index < len(ordinary)]
            if parts and outlines[large].edge > _CLEARER_EDGE * max(
                0, *(outlines[part].edge for part in parts)
            ):
                ranks[large] += ranks[parts].max()
                strengths[large] = strengths[parts].max()
            else:
                ranks[large] = 0
        return [Candidate(outlines[i], strengths[i], masses[i]) for i in _best_first(ranks, overlapping)]

    def _hidden(self) -> list[Outline]:
        """Heads that make no blob of their own until their neighbour is taken away."""
        rest = self.scene.signal.copy()
        for outline in self.outlines:
            cv2.fillPoly(rest, [np.rint(outline.shape.outline).astype(np.int32)], 0)
        return self._traced(rest, solid_blobs(rescale(rest, self.zoom)))

    def _traced(self, signal: Array, response: Array, size: float = 1.0) -> list[Outline]:
        seeds = (peaks(response, self.floor) + 0.5) / self.zoom - 0.5
        return [
            _measured(self.scene, trace(signal, x, y, size * self.scene.object_length, self.knee))
            for x, y in seeds
        ]

    def _under(self, small: Array, outlines: list[Outline]) -> Array:
        centres = np.array([(outline.shape.x, outline.shape.y) for outline in outlines])
        return values_at(small, (centres + 0.5) * self.zoom - 0.5)


def _measured(scene: Scene, points: Array) -> Outline:
    shape = measure(points)
    centre = np.array([shape.x, shape.y], np.float32)
    inside, outside = values_at(scene.signal, centre + _RINGS * (points - centre))
    edge = np.partition(inside - outside, _WEAK_PART)[_WEAK_PART]
    return Outline(shape, cv2.contourArea(points) / scene.object_length**2, float(edge))


def _best_first(ranks: Array, overlapping: list[list[int]]) -> list[int]:
    """Those with a positive rank that overlap no better one that was kept."""
    kept: list[int] = []
    beaten: set[int] = set()
    for index in np.argsort(-ranks, kind="stable").tolist():
        if ranks[index] > 0 and index not in beaten:
            kept.append(index)
            beaten.update(overlapping[index])
    return kept
