"""What the two stages that learn a detector share: reading the marks that the run was planned with."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.learning import Lessons
from lvqscope.core.errors import InputError
from lvqscope.core.names import Marked
from lvqscope.io import marks


def read_lessons(
    *, folder: Path, labels: Path, keep_labels: Sequence[str], marked: Marked | None, geometry: str, seed: int
) -> Lessons:
    """These jobs watch the marks' `geometry` and not the label files, so that a class reruns neither."""
    rows = marks.read_marks(labels, folder, keep_labels, marked)
    if marks.geometry(rows) != geometry:
        raise InputError(f"{labels} was changed during the run. Run again.")
    by_frame = marks.marks_by_frame(rows)
    return Lessons.of(
        folder, {ref: found for ref, found in by_frame.items() if (folder / ref.image).is_file()}, seed
    )
