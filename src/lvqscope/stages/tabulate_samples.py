"""Write the tables that a lab reports, the workbook of them all, and the outlines."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.findings import tabulate
from lvqscope.api.object_tables import public_columns
from lvqscope.api.workbook import workbook_sheets
from lvqscope.core.names import Source
from lvqscope.core.progress import log
from lvqscope.io.csv_out import write_csv
from lvqscope.io.outline_files import write_outlines
from lvqscope.io.sample_sheet import SampleSheet, read_sample_sheet
from lvqscope.io.xlsx_out import write_workbook
from lvqscope.workfiles.contents import write_contents
from lvqscope.workfiles.findings import write_findings
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import read_predictions
from lvqscope.workfiles.tables import read_work_table


def tabulate_samples(
    *,
    index: Path,
    features: Sequence[Path] = (),
    segments: Sequence[Path] = (),
    predictions: Path | None = None,
    detection: Path | None = None,
    to_samples: Path | None = None,
    to_groups: Path | None = None,
    to_replicates: Path | None = None,
    to_totals: Path,
    to_morphometry: Path,
    to_measurements: Path,
    to_workbook: Path,
    to_outlines: Path,
    to_findings: Path,
    source: Source,
    sheet: Path | None,
    pixel_size: float | None,
    not_counted: Sequence[str],
    outlines: str,
) -> None:
    store = StoredObjects(index, features, segments)
    findings, measurements = tabulate(
        store.found,
        store.images,
        read_predictions(predictions) if predictions else None,
        store.acrosomes() if features else None,
        read_sample_sheet(sheet) if sheet else SampleSheet(),
        source,
        pixel_size,
        not_counted,
    )
    for warning in findings.warnings:
        log.warning("%s", warning)
    for table, path in (
        (findings.samples, to_samples),
        (findings.groups, to_groups),
        (findings.replicates, to_replicates),
        (findings.totals, to_totals),
        (findings.morphometry, to_morphometry),
        (measurements, to_measurements),
    ):
        if path:
            write_csv(table, path)
    write_findings(to_findings, findings)
    scores = read_work_table(detection).round(4) if detection else None
    write_workbook(
        workbook_sheets(findings, public_columns(store.found).round(3), measurements, scores), to_workbook
    )
    if source == "frames" and outlines != "none":
        for objects, traced in store.by_image(store.objects.assign(**{"class": measurements["class"]})):
            write_outlines(to_outlines.parent, outlines, objects, traced)
    write_contents(to_outlines)
