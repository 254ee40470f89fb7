"""Which detector reads a data set: one fitted to its frames, or the one that a model brings."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lvqscope.core.frames import Frame
from lvqscope.core.names import Polarity, Source
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.table import detector_type
from lvqscope.presets import PRESETS


@dataclass(frozen=True)
class Detectors:
    """A data set's detector, and those that stand in for it on the frames that it was taught with."""

    final: Detector
    name: str
    """As reports call it: "rules", "masks", "learned" or "combined"."""
    by_part: Mapping[int, Detector] = field(default_factory=dict)
    parts: Mapping[str, int] = field(default_factory=dict)
    """The part of each image that has a stand-in."""
    taught_with: Sequence[int] = ()
    """The `content_hash` of the frames whose marks `final` has seen."""
    tallies: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The hits, misses and extras on held-out frames of each detector that there was to choose from."""

    def for_image(self, image: str) -> Detector:
        return self.by_part[self.parts[image]] if image in self.parts else self.final

    def may_be_scored_on(self, image: str, content: int) -> bool:
        return image in self.parts or content not in self.taught_with


def examples_for(
    frames: Callable[[], Iterator[Frame]],
    preset: str,
    source: Source = "frames",
    object_length: float | None = None,
    polarity: Polarity | None = None,
    seed: int = 0,
) -> Examples:
    rules = PRESETS[preset].rules_for(source)
    return Examples(frames, detector_type(rules), object_length, polarity, seed=seed)


def fit_detector(examples: Examples, name: str = "rules") -> Detectors:
    """`name` is "rules" or a key of `DETECTORS`."""
    return Detectors((examples.rules if name == "rules" else detector_type(name)).fit(examples), name)
