"""All that differs between sperm and pollen. Every start reads it, so it names code by text."""

from collections.abc import Mapping
from dataclasses import dataclass

from lvqscope.core.names import Source


@dataclass(frozen=True)
class Preset:
    noun: str
    """What reports call one object."""
    frame_rules: str
    """The key in `DETECTORS` of the rules that find objects in frames, and tell front from back."""
    crop_rules: str
    components: tuple[str, ...]
    frame_components: tuple[str, ...]
    """Those that are added for frames. They look beyond the object, which a crop may not show."""
    paper_component: str
    """What the papers' own methods see."""
    thumbnail_shape: tuple[int, int]
    thumbnail_span: float
    """In typical lengths, so that sizes compare between thumbnails. With 0, each object fills its own."""
    similar_sizes: bool
    """Whether a frame whose objects are of another size must be of another magnification."""
    has_acrosome: bool
    simulator: str
    """The module that draws simulated frames."""

    def components_for(self, source: str) -> tuple[str, ...]:
        return self.components + (self.frame_components if source == "frames" else ())

    def rules_for(self, source: Source) -> str:
        return self.crop_rules if source == "crops" else self.frame_rules


PRESETS: Mapping[str, Preset] = {
    "sperm": Preset(
        noun="head",
        frame_rules="heads",
        crop_rules="head_crops",
        components=("patch", "classic", "edges", "ridges", "profile", "texture"),
        frame_components=(),
        paper_component="patch",
        thumbnail_shape=(48, 72),
        thumbnail_span=1.8,
        similar_sizes=True,
        has_acrosome=True,
        simulator="lvqscope.simulation.sperm",
    ),
    "pollen": Preset(
        noun="grain",
        frame_rules="grains",
        crop_rules="grain_crops",
        components=("classic", "texture", "patterns", "colour", "rings"),
        frame_components=("appendages",),
        paper_component="classic",
        thumbnail_shape=(72, 72),
        thumbnail_span=0.0,
        similar_sizes=False,
        has_acrosome=False,
        simulator="lvqscope.simulation.pollen",
    ),
}
