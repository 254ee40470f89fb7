"""The report's groups, replicates, concentrations and sizes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lvqscope.api.findings import Findings
from lvqscope.core.wording import listed
from lvqscope.quantify.morphometry import ALL_CLASSES, MEASURES
from lvqscope.ui.report.diagrams import calendars, depth_diagrams

_MOST_CLASSES_WITH_SIZES = 4
"""With more, the report gives the sizes of whole samples only."""


@dataclass(frozen=True)
class Sizes:
    units: Mapping[str, str]
    """Of the measures that there are."""
    rows: list[tuple[str, str, dict[str, Any]]]
    """A sample, a class, and the row of morphometry.csv for each measure."""


def findings_view(findings: Findings, most_rows: int) -> dict[str, Any]:
    return {
        "findings": findings,
        "concentrations": findings.totals[findings.totals["concentration"].notna()],
        "calendars": calendars(findings),
        "depth_diagrams": depth_diagrams(findings),
        "sizes": _sizes(findings.morphometry, most_rows),
    }


def findings_warnings(findings: Findings) -> list[str]:
    apart = findings.replicates.loc[~findings.replicates["agree"], "specimen"].tolist()
    disagreement = (
        f"The replicates of {listed(apart)} differ by more than counting explains." if apart else ""
    )
    return [*findings.warnings, *filter(None, [disagreement])]


def _sizes(morphometry: pd.DataFrame, most_rows: int) -> Sizes:
    if not 2 < morphometry["class"].nunique() <= _MOST_CLASSES_WITH_SIZES + 1:
        morphometry = morphometry[morphometry["class"] == ALL_CLASSES]
    units = dict(zip(morphometry["measure"], morphometry["unit"], strict=True))
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for row in morphometry.head(most_rows * len(MEASURES)).to_dict("records"):
        rows.setdefault((row["sample"], row["class"]), {})[row["measure"]] = row
    return Sizes(
        {name: units[name] for name in MEASURES if name in units},
        [(*key, cells) for key, cells in rows.items()][:most_rows],
    )
