"""The detector of sperm heads in frames, and all that it knows about the typical one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from lvqscope.core.arrays import Image
from lvqscope.core.detection import Detection, Mark
from lvqscope.detectors.heads.census import with_typical_head
from lvqscope.detectors.heads.colour import with_chroma
from lvqscope.detectors.heads.contrast import contrast_of
from lvqscope.detectors.heads.exposure import at_contrast_of
from lvqscope.detectors.heads.front import face_head
from lvqscope.detectors.heads.hooks import with_hook
from lvqscope.detectors.heads.marks import shapes_at
from lvqscope.detectors.heads.search import Look
from lvqscope.detectors.heads.tails import Tails, find_tails
from lvqscope.detectors.heads.verdict import heads_of_other_polarity, judged_heads
from lvqscope.detectors.rules.base import Rules
from lvqscope.detectors.rules.scene import Scene, prepare_scene

_CORE = 0.6
"""The share of a refractile head's length that shines, and is outlined."""


@dataclass(frozen=True)
class HeadRules(Rules):
    spread: float = 1.0
    """How much the strength differs between heads: the logarithm of the ratio of its quartiles."""
    mass: float = 0.0
    """A typical head's signal, summed over its surroundings."""
    area: float = 0.0
    """A typical head's area, in squares of `object_length`."""
    elongation: float = 0.6
    """A typical head's length over its width, less one."""
    well_formed: float = 0.7
    """The share of the heads that have about that area and elongation, and an edge all round."""
    hue: list[float] = field(default_factory=list)
    """Of the typical head: see `colour.hues_of`. If it is unknown, each frame's strongest heads stand in."""
    specks_per_head: float = 0.0
    """How dirty the slides are: the number of weak blobs for each clear head."""
    refractile: bool = False
    """Whether heads shine while their tails are dark, or the reverse, as small heads do in phase contrast."""
    hooked: bool = False
    """Whether heads end in a hook, as most rodents' do."""
    tail: float = 0.0
    """How clearly a typical head's tail shows: see `tails.Tails`."""
    dense_back: float = 1.0
    """From 1 if heads are denser at the back, as most stains show them, to -1 if they are denser in front."""

    SIZES_TRIED: ClassVar[int] = 2

    @property
    def outlined_share(self) -> float:
        return _CORE if self.refractile else 1.0

    @property
    def look(self) -> Look:
        return "refractile" if self.refractile else "absorbing" if self.polarity == "dark" else "glowing"

    def scene(self, image: Image) -> Scene:
        return with_chroma(prepare_scene(image, self.object_length, self.polarity))

    def surveyed(self, scenes: Sequence[Scene]) -> Self:
        return with_typical_head(self, scenes)

    def find(self, scene: Scene) -> list[Detection]:
        here, candidates = at_contrast_of(scene, self)
        found = [self._finished(scene, *judged) for judged in judged_heads(scene, candidates, here)]
        return found + [
            self._finished(scene.inverted, *judged) for judged in heads_of_other_polarity(scene, here)
        ]

    def face(self, scene: Scene, shape: Detection) -> Detection:
        if not self.refractile and contrast_of(scene.signal, shape) < 0:
            scene = scene.inverted
        tails = find_tails(scene.signal, shape, scene.object_length, self.refractile)
        return face_head(scene.signal, shape, tails, self.dense_back, self.hooked)

    def outline_at(self, image: Image, marks: Sequence[Mark]) -> list[Detection]:
        return self.at_marks(image, marks, self._shapes_at)

    def _shapes_at(self, scene: Scene, marks: Sequence[Mark]) -> list[Detection]:
        return [
            shape if mark.outline is not None else self._with_any_hook(scene, shape)
            for mark, shape in zip(marks, shapes_at(scene, marks, self.look), strict=True)
        ]

    def _finished(self, scene: Scene, head: Detection, tails: Tails) -> Detection:
        if self.hooked:
            return self.face(scene, self._with_any_hook(scene, head))
        return face_head(scene.signal, head, tails, self.dense_back)

    def _with_any_hook(self, scene: Scene, head: Detection) -> Detection:
        whole = with_hook(scene.signal, head) if self.hooked else None
        return replace(whole, reason=head.reason) if whole else head
