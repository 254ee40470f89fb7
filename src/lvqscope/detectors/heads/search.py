"""The outlines that may be sperm heads. `verdict.py` decides which of them are."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import cv2
import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.outlines import evenly_spaced, measure, overlaps, widened
from lvqscope.core.pixels import blur, rescale, values_at, wide_blur
from lvqscope.detectors.heads.contrast import contrast_of, weakest_edge
from lvqscope.detectors.rules.scene import Scene
from lvqscope.detectors.rules.seeds import SEED_LENGTH, noise_floor, peaks, sharp_blobs, solid_blobs
from lvqscope.detectors.rules.tracing import NO_FENCE, trace, value_at

Look: TypeAlias = Literal["absorbing", "glowing", "refractile"]

_KNEES: Mapping[Look, tuple[float, float]] = {
    "absorbing": (0.5, 1.2),  # What is pale is the acrosome.
    "glowing": (0.5, 3.0),  # The camera's gamma has compressed the bright values already.
    "refractile": (1.2, 1.2),  # What is pale is the halo.
}

# As shares of the typical strength.
_WORTH_TRACING = 0.1
"""Low enough for the heads of a second, dimmer stain."""
_WORTH_SEARCHING = 0.2
"""For refractile heads, and for those that the first search has missed."""

# The widths of the blur that sums up the mass, in head lengths.
_CORE_MASS_BLUR, _MASS_BLUR, _DOUBLE_SIZE_BLUR = 0.2, 0.375, 0.5

_CLOSED_EDGE = 0.3
"""The least fall of the signal all round a whole object, as a share of its contrast."""
_WELL_FORMED_AREA, _WELL_FORMED_ELONGATION = (0.7, 1.5), (0.5, 2.0)
"""As shares of the typical head's."""
_PAIR_AREA = 0.65
"""In squares of the length. One head covers about 0.45."""
_SHORTER_RAYS = 0.7
_NOTCH = 0.3
_NOTCH_DEPTH = 0.05
"""How far inside the outline notches are looked for, in head lengths."""
_EDGE_POWER = 0.6
"""The edge's part in the strength of a refractile core; the rest is its mass."""
_FULL_RANK_AREA = 0.5
_HIDDEN_RANK = 0.6
"""A head from the second search gives way to one from the first, unless it is much heavier."""
_CLEARER_EDGE = 1.35
"""An outline of double size replaces those inside it if its edge is this many times as clear as theirs."""
_UNBEATABLE_EDGE = 0.5
"""As a share of a blob's contrast. Round such a blob, no outline of double size is worth tracing."""


@dataclass(frozen=True)
class Candidate:
    shape: Detection
    """In the scene's pixels."""
    area: float
    """In squares of the object length."""
    contrast: float
    edge: float
    """See `contrast.weakest_edge`."""
    strength: float
    """How far it stands out from its surroundings."""
    mass: float
    """The signal summed over its surroundings. Movement and defocus spread a head out, but leave this."""

    @property
    def elongation(self) -> float:
        return self.shape.length / self.shape.width - 1

    @property
    def is_closed(self) -> bool:
        return self.edge > _CLOSED_EDGE * self.contrast > 0

    def is_well_formed(self, typical_area: float, typical_elongation: float) -> bool:
        """Whether it has about the typical size and shape, and an edge all round."""
        smallest, largest = (share * typical_area for share in _WELL_FORMED_AREA)
        roundest, slimmest = (share * typical_elongation for share in _WELL_FORMED_ELONGATION)
        return smallest < self.area < largest and roundest <= self.elongation <= slimmest and self.is_closed


def find_candidates(
    scene: Scene, look: Look, strength: float = 0.0, least: float = _WORTH_TRACING
) -> list[Candidate]:
    """Outlines that do not overlap, round all blobs above the noise and the `least` share of `strength`."""
    search = _Search(scene, look, strength)
    refractile = look == "refractile"
    least = max(least, _WORTH_SEARCHING) if refractile else least
    blobs = search.around(search.seeds(search.response, least), scene.signal)
    if not blobs:
        return []
    return _cores(blobs) if refractile else _solid_heads(blobs, search)


def trace_head(
    signal: Array, x: float, y: float, length: float, look: Look, fence: Array = NO_FENCE
) -> Array:
    outline = trace(signal, x, y, length, _KNEES[look], fence)
    if cv2.contourArea(outline) > _PAIR_AREA * length**2:
        # The rays may have reached across a neighbour, so try shorter ones.
        return trace(signal, x, y, _SHORTER_RAYS * length, _KNEES[look], fence)
    return outline


class _Search:
    """One scene's filter responses, on a small copy."""

    def __init__(self, scene: Scene, look: Look, strength: float) -> None:
        self.scene = scene
        self.strength = strength
        self.zoom = SEED_LENGTH / scene.object_length
        small = rescale(scene.signal, self.zoom)
        if look == "refractile":
            self.response, self.mass = sharp_blobs(small), blur(small, _CORE_MASS_BLUR * SEED_LENGTH)
        else:
            self.response, self.mass = (
                solid_blobs(small),
                wide_blur(np.maximum(small, 0), _MASS_BLUR * SEED_LENGTH),
            )
        self.noise = noise_floor(self.response, scene)
        self.look = look

    def seeds(self, response: Array, least: float = _WORTH_SEARCHING) -> Array:
        """The peaks of `response`, in the scene's pixels."""
        return (peaks(response, max(least * self.strength, self.noise)) + 0.5) / self.zoom - 0.5

    def around(self, seeds: Array, signal: Array, size: float = 1.0) -> list[Candidate]:
        """Trace in `signal` an object of about `size` typical lengths at each seed."""
        length = size * self.scene.object_length
        return [self._measured(trace_head(signal, x, y, length, self.look)) for x, y in seeds.tolist()]

    def split(self, candidate: Candidate) -> list[Candidate]:
        """Two heads if the candidate is large enough for them and has a waist; else itself."""
        if candidate.area < _PAIR_AREA:
            return [candidate]
        # The traced outline bridges the notches between two heads, so the signal just inside it drops there.
        (ring,) = widened(candidate.shape, np.array([-_NOTCH_DEPTH * self.scene.object_length]))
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
        small_x, small_y = ((place + 0.5) * self.zoom - 0.5 for place in (shape.x, shape.y))
        return Candidate(
            shape,
            area=cv2.contourArea(outline) / self.scene.object_length**2,
            contrast=contrast_of(self.scene.signal, shape),
            edge=weakest_edge(self.scene.signal, shape),
            strength=value_at(self.response, small_x, small_y),
            mass=value_at(self.mass, small_x, small_y),
        )


def _cores(blobs: list[Candidate]) -> list[Candidate]:
    """Refractile heads. Halos are as bright as they are, so a closed edge counts for more than brightness."""
    cores = [
        replace(blob, strength=max(blob.mass, 0) ** (1 - _EDGE_POWER) * max(blob.edge, 0) ** _EDGE_POWER)
        for blob in blobs
    ]
    return _best_first(
        cores, np.array([core.strength for core in cores]), overlaps([core.shape for core in cores])
    )


def _solid_heads(blobs: list[Candidate], search: _Search) -> list[Candidate]:
    """Split pairs, and add the heads that hide beside a blob or are so large that they fall into several."""
    blobs = [part for blob in blobs for part in search.split(blob)]
    rest, settled = search.scene.signal.copy(), np.zeros(search.scene.signal.shape, np.uint8)
    for blob in blobs:
        corners = [np.rint(blob.shape.outline).astype(np.int32)]
        cv2.fillPoly(rest, corners, 0)
        if blob.edge > _UNBEATABLE_EDGE * blob.contrast > 0:
            cv2.fillPoly(settled, corners, 1)
    ordinary = blobs + search.around(search.seeds(solid_blobs(rescale(rest, search.zoom))), rest)
    seeds = search.seeds(wide_blur(search.mass, _DOUBLE_SIZE_BLUR * SEED_LENGTH))
    columns, rows = np.minimum(seeds, np.array(settled.shape[::-1]) - 1).astype(int).T
    doubled = search.around(seeds[settled[rows, columns] == 0], search.scene.signal, size=2)
    found = ordinary + [candidate for candidate in doubled if len(search.split(candidate)) == 1]
    ranks = np.array([candidate.mass * min(candidate.area, _FULL_RANK_AREA) ** 0.5 for candidate in found])
    ranks[len(blobs) : len(ordinary)] *= _HIDDEN_RANK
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
