"""Match labels to objects, and list those that fit none."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.object_labels import object_labels, with_random_parts
from lvqscope.core.names import Marked
from lvqscope.core.progress import log
from lvqscope.core.reading import Reading
from lvqscope.io.csv_out import write_csv
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import read_positions
from lvqscope.workfiles.checks import read_checks
from lvqscope.workfiles.object_labels import write_object_labels
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.tables import read_work_table


def attach_labels(
    *,
    index: Path,
    outcomes: Path | None = None,
    to_labels: Path,
    to_problems: Path,
    folder: Path,
    labels: Path | None,
    page_labels: Path | None,
    keep_labels: Sequence[str],
    marked: Marked | None,
    corrections: Path | None = None,
    checks: Path | None = None,
    reading: Reading,
) -> None:
    reader = FrameReader(folder, reading)
    positions = read_positions(reader, labels, page_labels, keep_labels, marked, corrections)
    store = StoredObjects(index)
    given, problems = object_labels(store.found, positions, read_work_table(outcomes) if outcomes else None)
    if checks:
        given = with_random_parts(given, store.objects, read_checks(checks))
    if len(problems):
        log.warning(
            "%s: %d labels could not be used. %s lists them.", folder, len(problems), to_problems.name
        )
    write_csv(problems, to_problems)
    write_object_labels(to_labels, given, problems)
