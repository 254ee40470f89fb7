"""The report's groups, replicates, concentrations and sizes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from lvqscope.api.findings import Findings
from lvqscope.core.names import ALL_CLASSES
from lvqscope.core.wording import listed
from lvqscope.quantify.morphometry import MORPHOMETRY
from lvqscope.ui.report.diagrams import calendars, depth_diagrams
from lvqscope.ui.report.ordering import MOST_ROWS, in_order, ordered_by

_MOST_CLASSES_WITH_SIZES = 4
"""With more, the report gives the sizes of whole samples only."""


@dataclass(frozen=True)
class Sizes:
    units: Mapping[str, str]
    """Of the measures that there are."""
    rows: list[tuple[str, str, dict[str, Any]]]
    """A sample, a class, and the row of morphometry.csv for each measure."""
    total: int
    """The number of rows that a table without a limit would have."""


def findings_view(findings: Findings) -> dict[str, Any]:
    return {
        "findings": findings,
        "concentrations": ordered_by(findings.totals.dropna(subset="concentration"), "sample"),
        "groups": ordered_by(findings.groups, "class"),  # the groups keep the sheet's order
        "replicates": ordered_by(findings.replicates, "specimen"),
        "calendars": calendars(findings),
        "depth_diagrams": depth_diagrams(findings),
        "sizes": _sizes(findings.morphometry),
    }


def findings_warnings(findings: Findings) -> list[str]:
    apart = in_order(findings.replicates.loc[~findings.replicates["agree"], "specimen"])
    disagreement = (
        f"The replicates of {listed(apart)} differ by more than counting explains." if apart else ""
    )
    return [*findings.warnings, *filter(None, [disagreement])]


def _sizes(morphometry: pd.DataFrame) -> Sizes:
    keys = ["sample", "class"]
    has_room = len(morphometry.drop_duplicates(keys)) <= MOST_ROWS
    if not (has_room and 2 < morphometry["class"].nunique() <= _MOST_CLASSES_WITH_SIZES + 1):
        morphometry = morphometry[morphometry["class"] == ALL_CLASSES]
    units = dict(zip(morphometry["measure"], morphometry["unit"], strict=True))
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    for row in ordered_by(morphometry, *keys).head(MOST_ROWS * len(MORPHOMETRY)).to_dict("records"):
        rows.setdefault((row["sample"], row["class"]), {})[row["measure"]] = row
    return Sizes(
        {name: units[name] for name in MORPHOMETRY if name in units},
        [(*key, cells) for key, cells in rows.items()][:MOST_ROWS],
        len(morphometry.drop_duplicates(keys)),
    )
