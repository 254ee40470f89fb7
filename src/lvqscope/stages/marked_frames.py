"""What the two stages that learn a detector share: reading the marks that the run was planned with."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.learning import Lessons
from lvqscope.core.errors import InputError
from lvqscope.core.names import Marked
from lvqscope.core.reading import Reading
from lvqscope.io import marks
from lvqscope.io.images import FrameReader


def read_lessons(
    *,
    folder: Path,
    reading: Reading,
    labels: Path | None,
    keep_labels: Sequence[str],
    marked: Marked | None,
    geometry: str,
    seed: int,
    corrections: Path | None = None,
) -> Lessons:
    """These jobs watch the marks' `geometry` and not the label files, so that a class reruns neither."""
    positions = marks.read_positions(
        FrameReader(folder, reading), labels, None, keep_labels, marked, corrections
    )
    if positions is None or marks.geometry(rows := positions[positions["in_full"]]) != geometry:
        raise InputError(f"The marks of {folder} were changed during the run. Run again.")
    by_frame = marks.marks_by_frame(rows)
    return Lessons.of(
        folder,
        {ref: found for ref, found in by_frame.items() if (folder / ref.image).is_file()},
        seed,
        reading,
    )
