"""Outlines that may be grains, and what each looks like."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.detectors.grains.circles import circles
from lvqscope.detectors.grains.edges import Edges
from lvqscope.detectors.grains.foreground import Piece, foreground, pieces
from lvqscope.detectors.grains.points import batches, radii_of, sampled, to_complex, to_xy
from lvqscope.detectors.grains.scene import GrainScene
from lvqscope.detectors.grains.tracing import COARSE, FINE, traced

_SMALLEST_CIRCLE = 0.2
"""A radius, in typical lengths. Smaller grains are found only as pieces of the foreground."""
_WORTH_TRACING = 0.5
"""The support of a rough outline."""
_SAME_CIRCLE = 0.3
"""In radii. Of rough outlines that differ by less, only the best is traced again."""
_RINGS = np.linspace(0.1, 1, 12, dtype=np.float32)
"""From the centre to the outline."""
_MIDDLE, _BODY = slice(0, 5), slice(3, 9)
_SPARSE = 4
"""A grain's looks are judged on every fourth ray."""


@dataclass(frozen=True, eq=False)
class Candidate:
    outline: Array
    size: float
    """The mean diameter, in typical lengths."""
    support: float
    """The share of the outline that a smooth edge bears out."""
    point_support: Array
    """The same for each point. NaN outside the visible field."""
    blur: float
    filled: float
    """The share of it that is foreground."""
    darkness: float
    """The signal of its body, without the part that comes from colour."""
    chroma: float
    rim_darkness: float
    """Of its darkest ring."""
    rim_chroma: float
    middle_darkness: float
    """Of the clearest ring near its centre."""
    piece: Piece | None = None
    """If the outline is that of a piece of the foreground, and not traced along edges."""

    @property
    def saturation(self) -> float:
        """The share of its signal that comes from colour."""
        return self.chroma / (self.chroma + abs(self.darkness) + 1e-6)


@dataclass(frozen=True)
class Candidates:
    """Those of one scene. Many overlap."""

    ovals: list[Candidate]
    """Traced along edges: they part clumps, and leave tubes and attached debris out."""
    pieces: list[Candidate]
    """Cut from the foreground: they follow any shape, with air sacs and spines."""
    scene: GrainScene


def find_candidates(scene: GrainScene, strength: float) -> Candidates:
    edges, mask = Edges.of(scene, strength), foreground(scene, strength)
    seeds = circles(edges, _SMALLEST_CIRCLE * scene.object_length)
    ovals: list[Candidate] = []
    for batch in batches(len(seeds.radius)):
        rough, ellipses = traced(edges, seeds[batch], COARSE)
        if len(chosen := _distinct(rough, edges.support(rough).mean(axis=1))):
            outlines, _ = traced(edges, ellipses[chosen], FINE)
            ovals += _examined(scene, edges, mask, outlines, [None] * len(outlines))
    parts = list(pieces(mask, scene.object_length))
    cut: list[Candidate] = []
    for batch in batches(len(parts)):
        outlines = to_complex(np.array([piece.outline for piece in parts[batch]]))
        cut += _examined(scene, edges, mask, outlines, parts[batch])
    return Candidates(ovals, cut, scene)


def _distinct(outlines: Array, support: Array) -> Array:
    """The places of the outlines that are well enough supported, and are no copy of a better one."""
    order = np.argsort(-support)[: np.count_nonzero(support > _WORTH_TRACING)]
    centres, radii = outlines[order].mean(axis=1), radii_of(outlines[order])
    difference = np.abs(centres[:, None] - centres) + np.abs(radii[:, None] - radii)
    return order[~np.triu(difference < _SAME_CIRCLE * radii, 1).any(axis=0)]


def _examined(
    scene: GrainScene, edges: Edges, mask: Array, outlines: Array, parts: Sequence[Piece | None]
) -> Iterator[Candidate]:
    sparse, centres = outlines[:, ::_SPARSE], outlines.mean(axis=1)[:, None, None]
    rings = centres + _RINGS[:, None] * (sparse[:, None] - centres)
    chroma = sampled(scene.chroma, rings)
    darkness, chroma = np.sort([sampled(scene.signal, rings) - chroma, chroma])[..., sparse.shape[1] // 2]
    rim = np.arange(len(outlines)), darkness.argmax(axis=1)
    support = edges.support(outlines)
    return map(
        Candidate,
        to_xy(outlines),
        (2 * radii_of(outlines) / scene.object_length).tolist(),
        support.mean(axis=1).tolist(),
        np.where(sampled(scene.visible, outlines), support, np.nan),
        edges.blur(sparse).tolist(),
        sampled(mask, rings[:, _BODY]).mean(axis=(1, 2)).tolist(),
        darkness[:, _BODY].mean(axis=1).tolist(),
        chroma[:, _BODY].mean(axis=1).tolist(),
        darkness[rim].tolist(),
        chroma[rim].tolist(),
        darkness[:, _MIDDLE].min(axis=1).tolist(),
        parts,
    )
