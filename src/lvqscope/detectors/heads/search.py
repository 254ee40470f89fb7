"""The outlines that may be sperm heads. `heads.py` decides which of them are."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.outlines import evenly_spaced, measure, overlaps, widened
from lvqscope.core.pixels import blur, rescale, values_at
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.seeds import SEED_LENGTH, noise_floor, peaks, sharp_blobs, solid_blobs
from lvqscope.detectors.rules.tracing import trace

_INSIDE_AND_OUTSIDE = np.array([0.75, 1.25])[:, None, None]
_WEAK_PART = round(0.15 * OUTLINE_POINTS)
_PAIR_AREA = 0.65
"""In squares of the length. One head covers about 0.45."""
_NOTCH = 0.3
_CLEARER_EDGE = 1.35
"""An outline of double size replaces those inside it if its edge is this many times as clear as theirs."""


@dataclass(frozen=True)
class Candidate:
    shape: Detection
    """In the scene's pixels."""
    area: float
    """In squares of the object length."""
    edge: float
    """The fall of the signal across the weakest part of the outline. A piece of something larger has none."""
    strength: float
    """How far it stands out from its surroundings."""
    mass: float
    """The signal summed over its surroundings. Movement and defocus spread a head out, but leave this."""


def find_candidates(scene: Scene, refractile: bool, floor: float = 0.0) -> list[Candidate]:
    """Outlines that do not overlap, around all blobs that answer more strongly than `floor` and the noise."""
    search = _Search(scene, refractile, floor)
    blobs = search.around_peaks(search.response, scene.signal)
    if not blobs:
        return []
    return _cores(blobs) if refractile else _solid_heads(blobs, search)


class _Search:
    """One scene's filter responses, on a small copy."""

    def __init__(self, scene: Scene, refractile: bool, floor: float) -> None:
        self.scene = scene
        self.zoom = SEED_LENGTH / scene.object_length
        small = rescale(scene.signal, self.zoom)
        if refractile:
            self.response, self.mass = sharp_blobs(small), blur(small, 0.2 * SEED_LENGTH)
        else:
            self.response, self.mass = solid_blobs(small), blur(np.maximum(small, 0), 0.375 * SEED_LENGTH)
        self.floor = max(floor, noise_floor(self.response, scene))
        # What is pale is the acrosome of a solid head, but the halo of a refractile one.
        self.knee = 1.2 if refractile else 0.5

    def around_peaks(self, response: Array, signal: Array, size: float = 1.0) -> list[Candidate]:
        """Trace in `signal` an object of about `size` typical lengths at each peak of `response`."""
        seeds = (peaks(response, self.floor) + 0.5) / self.zoom - 0.5
        length = size * self.scene.object_length
        found = []
        for x, y in seeds:
            outline = trace(signal, x, y, length, self.knee)
            if cv2.contourArea(outline) > _PAIR_AREA * length**2:
                # The rays may have reached across a neighbour, so try shorter ones.
                outline = trace(signal, x, y, 0.7 * length, self.knee)
            found.append(self._measured(outline))
        return found

    def split(self, candidate: Candidate) -> list[Candidate]:
        """Two heads if the candidate is large enough for them and has a waist; else itself."""
        if candidate.area < _PAIR_AREA:
            return [candidate]
        # The traced outline bridges the notches between two heads, so the signal just inside it drops there.
        (ring,) = widened(candidate.shape, np.array([-0.05 * self.scene.object_length]))
        inside = values_at(self.scene.signal, ring)
        from_notch = np.roll(np.arange(OUTLINE_POINTS), -inside.argmin())
        outline, inside = candidate.shape.outline[from_notch], inside[from_notch]
        third = OUTLINE_POINTS // 3
        opposite = third + int(inside[third:-third].argmin())
        if inside[opposite] >= _NOTCH * np.median(inside):
            return [candidate]
        sides = outline[: opposite + 1], np.vstack([outline[opposite:], outline[:1]])
        return [self._measured(evenly_spaced(side)) for side in sides]

    def _measured(self, outline: Array) -> Candidate:
        shape = measure(outline)
        centre = np.array([shape.x, shape.y])
        inside, outside = values_at(self.scene.signal, centre + _INSIDE_AND_OUTSIDE * (outline - centre))
        small_centre = (centre + 0.5) * self.zoom - 0.5
        return Candidate(
            shape,
            area=cv2.contourArea(outline) / self.scene.object_length**2,
            edge=float(np.partition(inside - outside, _WEAK_PART)[_WEAK_PART]),
            strength=float(values_at(self.response, small_centre)),
            mass=float(values_at(self.mass, small_centre)),
        )


def _cores(blobs: list[Candidate]) -> list[Candidate]:
    """Refractile heads. Halos are as bright as they are, so a closed edge counts for more than brightness."""
    cores = [replace(blob, strength=max(blob.mass, 0) ** 0.4 * max(blob.edge, 0) ** 0.6) for blob in blobs]
    return _best_first(
        cores, np.array([core.strength for core in cores]), overlaps([core.shape for core in cores])
    )


def _solid_heads(blobs: list[Candidate], search: _Search) -> list[Candidate]:
    """Split pairs, and add the heads that hide beside a blob or are so large that they fall into several."""
    blobs = [part for blob in blobs for part in search.split(blob)]
    rest = search.scene.signal.copy()
    for blob in blobs:
        cv2.fillPoly(rest, [np.rint(blob.shape.outline).astype(np.int32)], 0)
    ordinary = blobs + search.around_peaks(solid_blobs(rescale(rest, search.zoom)), rest)
    doubled = search.around_peaks(blur(search.mass, 0.5 * SEED_LENGTH), search.scene.signal, size=2)
    found = ordinary + [candidate for candidate in doubled if len(search.split(candidate)) == 1]
    ranks = np.array([candidate.mass * min(candidate.area, 0.5) ** 0.5 for candidate in found])
    ranks[len(blobs) : len(ordinary)] *= 0.6
    overlapping = overlaps([candidate.shape for candidate in found])
    for large in range(len(ordinary), len(found)):
        parts = [index for index in overlapping[large] if index < len(ordinary)]
        if parts and found[large].edge > _CLEARER_EDGE * max(0, *(found[part].edge for part in parts)):
            ranks[large] += ranks[parts].max()
            found[large] = replace(found[large], strength=max(found[part].strength for part in parts))
        else:
            ranks[large] = 0
    return _best_first(found, ranks, overlapping)


def _best_first(candidates: list[Candidate], ranks: Array, overlapping: list[list[int]]) -> list[Candidate]:
    """Those with a positive rank that overlap no better one that was kept."""
    kept = []
    beaten: set[int] = set()
    for index in np.argsort(-ranks, kind="stable").tolist():
        if ranks[index] > 0 and index not in beaten:
            kept.append(candidates[index])
            beaten.update(overlapping[index])
    return kept
