"""The sheets of results.xlsx."""

from datetime import date

import pandas as pd

from lvqscope.api.findings import Findings
from lvqscope.api.sample_shares import without_guesses

_MOST_OBJECTS = 20_000
"""Beyond this, the workbook would be slow to write and to open."""


def workbook_sheets(
    findings: Findings, objects: pd.DataFrame, measurements: pd.DataFrame, detection: pd.DataFrame | None
) -> dict[str, pd.DataFrame]:
    """The matrices of samples × classes, and then the CSV files by name. What is empty has no sheet."""
    dates = [date.fromisoformat(day) if day else "" for day in findings.totals["date"]]
    totals = findings.totals.assign(date=pd.Series(dates, dtype=object))
    described = _filled(totals[["sample", "group", "specimen", "date", "depth"]])
    sheets = {
        "shares": _matrix(without_guesses(findings.samples), "fraction", described),
        "counts": _matrix(findings.samples, "count", described),
        "concentrations": _matrix(findings.samples, "concentration", described.join(totals["unit"])),
        "samples": findings.samples,
        "totals": _filled(totals),
        "groups": findings.groups,
        "replicates": findings.replicates,
        "morphometry": findings.morphometry,
        "detection": detection,
    }
    if len(objects) <= _MOST_OBJECTS:
        sheets |= {"objects": _filled(objects), "measurements": _filled(measurements)}
    return {name: table for name, table in sheets.items() if table is not None and len(table)}


def _matrix(samples: pd.DataFrame, value: str, described: pd.DataFrame) -> pd.DataFrame | None:
    matrix = samples.pivot(index="sample", columns="class", values=value).dropna(axis=1, how="all")
    if matrix.empty:
        return None
    # Side by side and not joined, since a class may be called "group".
    return pd.concat([described, matrix.reindex(described["sample"]).reset_index(drop=True)], axis=1)


def _filled(table: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that hold nothing."""
    return table.loc[:, (table.notna() & (table != "")).any()]
