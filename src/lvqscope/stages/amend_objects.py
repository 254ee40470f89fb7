"""Bring in the objects that are labelled but were rejected, missed or merged."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.amending import amend, amendments_by_frame
from lvqscope.core.names import Marked
from lvqscope.core.progress import progress
from lvqscope.core.reading import Reading
from lvqscope.io.corrections import read_corrections
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import read_positions
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.segments import read_segments, write_segments
from lvqscope.workfiles.tables import write_work_table


def amend_objects(
    *,
    segments: Sequence[Path],
    detectors: Path,
    to_segments: Path,
    to_outcomes: Path,
    folder: Path,
    reading: Reading,
    labels: Path | None,
    page_labels: Path | None,
    keep_labels: Sequence[str],
    marked: Marked | None,
    corrections: Path | None = None,
    classified: bool = True,
) -> None:
    reader = FrameReader(folder, reading)
    positions = read_positions(reader, labels, page_labels, keep_labels, marked, corrections)
    amendments = amendments_by_frame(positions, read_corrections(corrections, reader), classified)
    frames = (
        frame
        for file in progress(segments, f"Checking the labels of {folder}")
        for frame in read_segments(file)
    )
    amended, outcomes = amend(frames, amendments, read_detectors(detectors), reader)
    write_segments(to_segments, amended)
    write_work_table(to_outcomes, outcomes)
