"""Let the held-out marked frames choose the detector and its threshold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lvqscope.api.learning import choose
from lvqscope.core.progress import log
from lvqscope.stages.marked_frames import read_lessons
from lvqscope.workfiles.detectors import read_detectors, read_optional_detectors, write_detectors


def choose_detector(
    *, final: Path, stand_ins: Sequence[Path], to_detectors: Path, detector: str, **marks: Any
) -> None:
    by_part = {part: one.final for part, one in enumerate(map(read_optional_detectors, stand_ins)) if one}
    chosen = choose(read_detectors(final).final, by_part, read_lessons(**marks), auto=detector == "auto")
    log.info(
        "%s: the %s detector, for objects %.0f pixels long",
        marks["folder"],
        chosen.name,
        chosen.final.object_length,
    )
    write_detectors(to_detectors, chosen)
