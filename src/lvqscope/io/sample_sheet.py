"""The sample sheet: a row for each sample, with its group, its date or depth, and how much was examined."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.core.wording import counted, listed
from lvqscope.io.csv_out import unescape
from lvqscope.io.dates import iso_dates
from lvqscope.io.folders import loose_name
from lvqscope.io.spelling import class_name, folded, respellings, tidy
from lvqscope.io.tables import Table, read_table

TEXT_COLUMNS = ("group", "specimen", "date", "marker")
NUMBER_COLUMNS = (
    "depth",
    "volume",
    "mass",
    "area",
    "examined_area",
    "chamber_depth",
    "dilution",
    "markers_added",
)
_SAMPLE_NAMES = ("sample", "sample_id", "sample_name")
_OTHER_NAMES = {"air volume": "volume", "weight": "mass", "dilution factor": "dilution"}

# Units are matched when folded, which turns ² into 2 and the micro sign into the Greek letter.
_SQUARE_MILLIMETRES = {"": 1, "mm2": 1, "cm2": 100, "μm2": 1e-6, "um2": 1e-6}
_MICROMETRES = {"": 1, "μm": 1, "um": 1, "mm": 1000}
_CONVERSIONS: Mapping[str, Mapping[str, float]] = {
    "area": _SQUARE_MILLIMETRES,
    "examined_area": _SQUARE_MILLIMETRES,
    "chamber_depth": _MICROMETRES,
}
_WITH_UNIT = re.compile(
    r"(.{1,80}?)(?:\s*[(\[（](.+)[)\]）]|[_ ](?:in )?([µμumcdk]?[mlg][23²³]?))", re.IGNORECASE
)


def _no_rows() -> pd.DataFrame:
    columns = dict.fromkeys(TEXT_COLUMNS, object) | dict.fromkeys(NUMBER_COLUMNS, float)
    return pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in columns.items()})


@dataclass(frozen=True)
class SampleSheet:
    """Without arguments, the sheet of a data set that has none."""

    path: Path | None = None
    rows: pd.DataFrame = field(default_factory=_no_rows)
    """By sample, with every column, empty where not given. Areas are in mm², and a chamber's depth in µm."""
    units: Mapping[str, str] = field(default_factory=dict)
    """What the header says of `depth`, `volume` and `mass`, which are not converted."""
    unused: Sequence[str] = ()

    def for_samples(self, samples: Sequence[str]) -> tuple[pd.DataFrame, list[str]]:
        """A row for each of `samples`, in the sheet's order, and warnings of what did not fit."""
        matched = _matched(self.rows.index.tolist(), samples)
        if self.path and not matched:
            raise InputError(
                f"{self.path} names {listed(self.rows.index.tolist(), 4)}, but the samples are called "
                f"{listed(list(samples), 4)}."
            )
        unlisted = sorted(set(samples).difference(matched.values()))
        absent = [name for name in self.rows.index if name not in matched]
        rows = self.rows.loc[list(matched)].rename(index=matched).reindex([*matched.values(), *unlisted])
        warnings = []
        if self.path and unlisted:
            warnings.append(f"The sample sheet lacks {counted(len(unlisted), 'sample')}: {listed(unlisted)}.")
        if absent:
            warnings.append(f"The sample sheet names samples that are not in the data: {listed(absent)}.")
        return rows.fillna(dict.fromkeys(TEXT_COLUMNS, "")).rename_axis("sample"), warnings


def read_sample_sheet(path: Path) -> SampleSheet:
    table = read_table(path, text=[*_SAMPLE_NAMES, *TEXT_COLUMNS], expected=NUMBER_COLUMNS)
    named = [column for name in _SAMPLE_NAMES if (column := table.find(name)) is not None]
    sample_column = named[0] if named else table.require("sample")
    samples = _text(table, sample_column)
    if samples.empty:
        raise InputError(f"{path}: there are no samples below the header.")
    table.refuse((samples == "").to_numpy(), "this row names no sample.")
    table.refuse(
        samples.duplicated().to_numpy(),
        "this sample has a row already. Give folders of one name their paths, such as control/boar1.",
    )
    texts, numbers = {name: table.find(name) for name in TEXT_COLUMNS}, _number_columns(table)
    rows = pd.DataFrame({name: _text(table, column) for name, column in texts.items()})
    for name in ("specimen", "date", "marker"):  # a group may well be called NA
        rows[name] = rows[name].map(class_name).replace("-", "")
    for name in ("group", "specimen"):
        rows[name] = rows[name].replace(respellings(rows[name]))
    rows["date"] = iso_dates(rows["date"], path)
    for name in NUMBER_COLUMNS:
        rows[name] = _numbers(table, name, *numbers[name]) if name in numbers else np.nan
    _check_rows(table, rows)
    used = {sample_column, *texts.values(), *(column for column, _ in numbers.values())}
    return SampleSheet(
        path,
        rows.set_axis(samples.tolist()),
        {name: unit for name, (_, unit) in numbers.items() if unit and name not in _CONVERSIONS},
        [name for column, name in enumerate(table.names) if name and column not in used],
    )


def _text(table: Table, column: int | None) -> pd.Series:
    return table.text(column).map(lambda text: tidy(unescape(text))).astype(object)


def _number_columns(table: Table) -> dict[str, tuple[int, str]]:
    """The place and the unit of each that is there, under a header such as `volume` or `Air volume (m³)`."""
    known = {folded(name): name for name in NUMBER_COLUMNS} | _OTHER_NAMES
    found: dict[str, tuple[int, str]] = {}
    for column, header in enumerate(table.names):
        parts = _WITH_UNIT.fullmatch(header)
        words, unit = (parts[1], parts[2] or parts[3]) if parts else (header, "")
        if name := known.get(folded(words)):
            if name in found:
                raise InputError(f"{table.path}: two columns give the {name}. Rename one.")
            found[name] = column, unit.strip()
    return found


def _numbers(table: Table, name: str, column: int, unit: str) -> Array:
    values = table.numbers(column)
    values = np.where(np.isinf(values), np.nan, values)
    if name != "depth":
        table.refuse(values <= 0, f"the {name} must be above zero. Leave the cell empty if there is none.")
    if name not in _CONVERSIONS:
        return values
    if (factor := _CONVERSIONS[name].get(folded(unit).replace("^", ""))) is None:
        usual = "µm or mm" if name == "chamber_depth" else "mm², cm² or µm²"
        raise InputError(f'{table.path}: give the {name} in {usual}, not in "{unit}".')
    return values * factor


def _check_rows(table: Table, rows: pd.DataFrame) -> None:
    has_markers, has_amount = rows["markers_added"].notna(), rows[["volume", "mass"]].notna().any(axis=1)
    faults = {
        "`markers_added` needs a column `marker` with their class.": has_markers & (rows["marker"] == ""),
        "`markers_added` needs the sample's `mass` or `volume`.": has_markers & ~has_amount,
        "the `examined_area` is larger than the whole `area`.": rows["examined_area"] > rows["area"],
        "this `specimen` is in another group above.": (rows["specimen"] != "")
        & (rows["group"] != rows.groupby("specimen")["group"].transform("first")),
    }
    for message, faulty in faults.items():
        table.refuse(faulty.to_numpy(), message)


def _matched(names: Sequence[str], samples: Sequence[str]) -> dict[str, str]:
    """The sample that each name means: its namesake, or the only one that is spelt nearly so."""
    exact = set(names).intersection(samples)
    others = defaultdict(list)
    for sample in set(samples) - exact:
        others[loose_name(sample)].append(sample)
    near = {name: [name] if name in exact else others.pop(loose_name(name), []) for name in names}
    return {name: found[0] for name, found in near.items() if len(found) == 1}
