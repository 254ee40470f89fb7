"""A user's own measurements: one row per object, with a label, a sample and numeric features."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.io.csv_out import map_text
from lvqscope.io.spelling import folded, respellings, tidy
from lvqscope.io.tables import Table, listed, read_table

_IDENTIFIER = re.compile(
    r"id|(.* )id|id .*|unnamed: \d+"
    r"|((object|image|row|item|sample|particle|cell|roi|frame|slice) ?)?(id|no|nr|number|index|idx)"
    r"|row|item|roi|frame|slice|fold|label|sample|class"
)
_POSITION = re.compile(r"[xy]m?|b[xy]|[xy]start|feret[xy]|.*(center|centre|centroid|location).* [xy]")
_IMAGEJ_SUMMARY = ["mean", "sd", "min", "max"]
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}
_ROWS_TO_JUDGE = 20  # in fewer, a measurement can look like a counter by chance


@dataclass(frozen=True)
class FeatureTable:
    values: Array
    """float32 (objects, columns); NaN where a value is missing or infinite."""
    columns: list[str]
    labels: Array
    """Strings; empty for an unlabelled object."""
    samples: Array
    """Strings; all empty if the table has no sample column."""
    lines: Array
    """Each object's line in the file."""
    notes: list[str]
    """Sentences for the report on all that was left out, merged or missing."""


def read_feature_table(
    path: Path,
    label: str | None = None,
    sample: str | None = None,
    ignore: Sequence[str] = (),
    columns: Sequence[str] | None = None,
    use: Sequence[str] = (),
) -> FeatureTable:
    """Read features from a text table or a workbook.

    `label` and `sample` name those columns; by default they are the ones so called, if there are any.
    The features are exactly `columns` if given, and otherwise all measurements that are not in `ignore`.
    """
    table = read_table(path, [label or "label", sample or "sample"], [*ignore, *(columns or ())])
    notes: list[str] = []
    table = _without_summary(table, notes)
    if not len(table.lines):
        raise InputError(f"{path}: there are no rows below the header.")
    sample_column = table.require(sample) if sample else _default_column(table, "sample", [label, *ignore])
    label_column = table.require(label) if label else _default_column(table, "label", [sample, *ignore])
    if not label and _names_each_row(table, label_column):
        notes.append(
            'The column "Label" names single objects, as in ImageJ, so it was not taken for their classes. '
            "Set `label` to the column that holds those."
        )
        ignore, label_column = [*ignore, "label"], None
    if columns is None:
        taken = {label_column, sample_column, *map(table.require, ignore)}
        features = _measurements(table, [c for c in range(len(table.names)) if c not in taken], use, notes)
    else:
        features = [table.require(name) for name in columns]
    values = _values(table, features)
    measured = np.any(~np.isnan(values), axis=1)
    if not measured.any():
        raise InputError(f"{path}: the feature columns hold no values.")
    if not measured.all():  # footnotes, mostly
        notes.append(
            f"Rows left out because they hold no measurement: {np.sum(~measured):,}, "
            f"first on line {table.lines[measured.argmin()]}."
        )
        table, values = table.rows(measured), values[measured]
    names = [table.names[column] for column in features] if columns is None else list(columns)
    _note_missing(values, names, table.lines, notes)
    return FeatureTable(
        values=values,
        columns=names,
        labels=_labels(table, label_column, notes),
        samples=_samples(table, sample_column),
        lines=table.lines,
        notes=notes,
    )


def _without_summary(table: Table, notes: list[str]) -> Table:
    """Drop ImageJ's "Summarize" block, or a spreadsheet's total, from the end."""
    for _, column in table.cells.select_dtypes(exclude=["number", "bool"]).items():
        last = [folded(str(cell)).rstrip(":") for cell in column.iloc[-len(_IMAGEJ_SUMMARY) :]]
        is_total = last and last[-1] in _TOTALS and (column == column.iloc[-1]).sum() == 1
        if is_total or last == _IMAGEJ_SUMMARY:
            start = table.lines[-1 if is_total else -len(last)]
            notes.append(f"The summary from line {start} on was left out.")
            return table.rows(table.lines < start)
    return table


def _default_column(table: Table, name: str, claimed: Sequence[str | None]) -> int | None:
    column = table.find(name)
    return None if column in {table.find(other) for other in claimed if other} else column


def _names_each_row(table: Table, column: int | None) -> bool:
    names = table.text(column)
    names = names[names != ""]
    return len(names) >= _ROWS_TO_JUDGE and names.nunique() > 0.9 * len(names)


def _measurements(table: Table, candidates: list[int], use: Sequence[str], notes: list[str]) -> list[int]:
    """Those of `candidates` that measure the objects, with a note on the rest."""
    kept, left_out = [], defaultdict(list)
    wanted = set(map(table.require, use))
    for column in candidates:
        if not table.names[column]:
            if table.cells[column].notna().any():
                left_out["they have no name"].append(f"column {column + 1}")
        elif column not in wanted and (reason := _reason_to_leave_out(table, column)):
            left_out[reason].append(table.names[column])
        else:
            kept.append(table.require(table.names[column]))  # a model finds its columns by name
    notes += [
        f"Columns left out because {reason}: {listed(names, 40)}." for reason, names in left_out.items()
    ]
    if not kept:
        raise InputError(" ".join([f"{table.path}: no column holds measurements.", *notes]))
    if positions := [table.names[c] for c in kept if _POSITION.fullmatch(folded(table.names[c]))]:
        notes.append(
            f"Columns used as features although they look like positions: {listed(positions)}. "
            "List them under `ignore_columns` if they are."
        )
    return kept


def _reason_to_leave_out(table: Table, column: int) -> str:
    if table.holds_text(column):
        return "they hold text"
    if _IDENTIFIER.fullmatch(folded(table.names[column]).strip("!#. ")):
        return "they are named like identifiers (rename one to use it)"
    values = table.numbers(column, " Or leave the cell empty, or list the column under `ignore_columns`.")
    values = values[np.isfinite(values)]
    if not len(values):
        return "they hold no values"
    if len(values) > 1 and values.min() == values.max():
        return "they never vary"
    if len(values) >= _ROWS_TO_JUDGE and np.mean(np.diff(values) == 1) > 0.8:
        return "they count the rows"
    return ""


def _values(table: Table, features: list[int]) -> Array:
    values = np.empty((len(table.lines), len(features)), np.float32)
    with np.errstate(over="ignore"):  # too large for float32 counts as infinite
        for position, column in enumerate(features):
            values[:, position] = table.numbers(column, " Or leave the cell empty.")
    values[np.isinf(values)] = np.nan
    return values


def _note_missing(values: Array, names: list[str], lines: Array, notes: list[str]) -> None:
    missing = np.isnan(values)
    if missing.any():
        notes.append(
            f"Missing or infinite values: {missing.sum():,}, in "
            f"{listed(np.compress(missing.any(axis=0), names).tolist())}, first on line "
            f"{lines[missing.any(axis=1).argmax()]}. Each counts as its column's median in the training data."
        )


def _labels(table: Table, column: int | None, notes: list[str]) -> Array:
    labels = map_text(table.text(column), tidy)
    changes = respellings(labels)
    notes += [f'The label "{written}" was read as "{usual}".' for written, usual in changes.items()]
    return map_text(labels, lambda label: changes.get(label, label)).to_numpy(object)


def _samples(table: Table, column: int | None) -> Array:
    samples = map_text(table.text(column), tidy).to_numpy(object)
    unnamed = samples == ""
    if column is not None and not unnamed.all():
        table.refuse(unnamed, f'the column "{table.names[column]}" is empty. Give every row its sample.')
    return samples
