"""Teach a detector with marked frames, and hold parts of them out so that none is read by its own pupil."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from lvqscope.api.detecting import Detectors
from lvqscope.api.scans import frame_content, marked_pieces
from lvqscope.core.arrays import spread
from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame, FrameRef, MarkedFrame
from lvqscope.core.reading import AS_THE_FILE_SAYS, Reading
from lvqscope.detectors.interface import Detector, Examples
from lvqscope.detectors.table import detector_type
from lvqscope.evaluation.detector_choice import choose_detector, held_out_parts
from lvqscope.io.copies import originals
from lvqscope.io.folders import sample_of
from lvqscope.io.images import FrameReader

_SURVEYED = 12
_MOST_IMAGES = 200
"""More would teach it no more. The others are read by the final detector, which has not seen them."""


@dataclass(frozen=True)
class Lessons:
    """The marked frames that teach, in parts. The pages of one image share a part, and so do its copies."""

    reader: FrameReader
    marks: Mapping[FrameRef, Sequence[Mark]]
    parts: Mapping[str, int]

    @classmethod
    def of(
        cls,
        folder: Path,
        marks: Mapping[FrameRef, Sequence[Mark]],
        seed: int,
        reading: Reading = AS_THE_FILE_SAYS,
    ) -> "Lessons":
        counts = dict.fromkeys((ref.image for ref in marks), 0)
        for ref, found in marks.items():
            counts[ref.image] += len(found)
        images = sorted(np.random.default_rng(seed).permutation(sorted(counts))[:_MOST_IMAGES].tolist())
        fields = {image: image for image in images} | originals(images)
        field_counts = Counter[str]()
        for image in images:
            field_counts[fields[image]] += counts[image]
        samples = list({fields[image]: sample_of(image, "frames", False) for image in images}.values())
        dealt = dict(zip(field_counts, held_out_parts(samples, [*field_counts.values()], seed), strict=True))
        parts = {image: dealt[fields[image]] for image in images}
        taught = {ref: found for ref, found in marks.items() if ref.image in parts}
        return cls(FrameReader(folder, reading), taught, parts)

    @cached_property
    def frames(self) -> dict[FrameRef, MarkedFrame]:
        """A scan teaches in pieces."""
        return dict(
            piece for ref, own in self.marks.items() for piece in marked_pieces(self.reader, ref, own)
        )

    def part(self, part: int) -> list[MarkedFrame]:
        return [frame for ref, frame in self.frames.items() if self.parts[ref.image] == part]

    def without(self, part: int | None) -> list[MarkedFrame]:
        return [frame for ref, frame in self.frames.items() if self.parts[ref.image] != part]

    def surveyed(self, without: int | None) -> Callable[[], Iterator[Frame]]:
        """For `Examples.frames`. Marked frames only, so that a new sample does not retrain the detector."""
        frames = self.without(without)
        return lambda: (Frame(frame.read()) for frame in spread(frames, _SURVEYED))


def learn(name: str, examples: Examples, lessons: Lessons, without: int | None) -> Detector | None:
    """The detector that all but one part teach, or all. None if that part cannot be held out."""
    marked = lessons.without(without)
    if without is not None and not 0 < len(marked) < len(lessons.frames):
        return None
    return detector_type(name).fit(replace(examples, marked=marked, for_check=without is not None))


def choose(final: Detector, stand_ins: Mapping[int, Detector], lessons: Lessons, auto: bool) -> Detectors:
    """`stand_ins` has, for each part that could be held out, the detector that was taught without it."""
    choice = choose_detector(final, [(one, lessons.part(part)) for part, one in stand_ins.items()], auto)
    return Detectors(
        choice.detector,
        choice.name,
        by_part=dict(zip(stand_ins, choice.by_part, strict=True)),
        parts={image: part for image, part in lessons.parts.items() if part in stand_ins},
        taught_with=[frame_content(lessons.reader.lazy(ref)) for ref in lessons.marks],
        tallies={name: astuple(tally) for name, tally in choice.tallies.items()},
    )
