"""A user's own measurements: one row per object, with a label, a sample and numeric features."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.io.csv_out import map_text
from lvqscope.io.exporters import TEXT_COLUMNS, Exporter, bookkeeping_kind, exporter_of
from lvqscope.io.spelling import folded, quoted, tidy, without_zero_decimals
from lvqscope.io.table_labels import default_label_column, read_classes
from lvqscope.io.tables import Table, read_table
from lvqscope.io.telltale_columns import gives_class_away, why_no_measurement

_NAMED_LIKE = "they are named like"
_IMAGEJ_SUMMARY = ["mean", "sd", "min", "max"]
_TOTALS = {"total", "totals", "grand total", "sum", "mean", "average"}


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

    `label` and `sample` name those columns; by default they are the usual ones, if there are any.
    The features are exactly `columns` if given, and otherwise `use` and all measurements not in `ignore`.
    """
    text = [label or "label", sample or "sample"]
    table = read_table(path, text, [*ignore, *use, *(columns or ())], also_text=TEXT_COLUMNS)
    notes: list[str] = []
    table, exporter = _without_summary(table, notes), exporter_of(table.names)
    if not len(table.lines):
        raise InputError(f"{path}: there are no rows below the header.")
    ignored = {column for name in ignore for column in table.find_all(name) or [table.require(name)]}
    wanted = [table.require(name) for name in (use if columns is None else columns)]
    label_column, sample_column = (table.require(name) if name else None for name in (label, sample))
    claimed = {label_column, sample_column, *ignored, *wanted}
    if not sample:
        sample_column = next(
            (c for c in map(table.find, exporter.samples) if c not in {None, *claimed}), None
        )
    if not label:
        label_column = default_label_column(table, exporter, claimed, notes)
    features = wanted
    if columns is None:
        taken = {label_column, sample_column, *ignored}
        samples = pd.factorize(table.text(sample_column))[0]
        candidates = [column for column in range(len(table.names)) if column not in taken]
        features = _measurements(table, candidates, wanted, exporter, samples, notes)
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
    labels = read_classes(table, label_column, exporter, notes)
    telltales = np.compress(gives_class_away(values, labels), names).tolist() if columns is None else []
    if telltales:
        notes.insert(
            0,
            f"Columns that give the class away, each by itself: {quoted(telltales)}. If one was filled in "
            "with the label, or says where the objects came from, the scores mean nothing: "
            "list it under `ignore_columns`.",
        )
    return FeatureTable(
        values=values,
        columns=names,
        labels=labels,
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


def _measurements(
    table: Table,
    candidates: list[int],
    wanted: list[int],
    exporter: Exporter,
    samples: Array,
    notes: list[str],
) -> list[int]:
    """Those of `candidates` that are `wanted` or measure the objects, with a note on the rest."""
    kept, left_out = [], defaultdict(list)
    for column in candidates:
        if not table.names[column]:
            if table.cells[column].notna().any():
                left_out["they have no name"].append(f"column {column + 1}")
        elif column not in wanted and (reason := _reason_to_leave_out(table, column, exporter, samples)):
            left_out[reason].append(table.names[column])
        else:
            kept.append(table.require(table.names[column]))  # a model finds its columns by name
    notes += [
        f"Columns left out because {reason}: {quoted(names, 40)}." for reason, names in left_out.items()
    ]
    if any(reason.startswith(_NAMED_LIKE) for reason in left_out):
        notes[-1] += " To use a column all the same, list it under `use_columns`."
    if not kept:
        raise InputError(" ".join([f"{table.path}: no column holds measurements.", *notes]))
    return kept


def _reason_to_leave_out(table: Table, column: int, exporter: Exporter, samples: Array) -> str:
    if table.holds_text(column):
        return "they hold text"
    if kind := bookkeeping_kind(table.names[column], exporter):
        return f"{_NAMED_LIKE} {kind}"
    values = table.numbers(column, " Or leave the cell empty, or list the column under `ignore_columns`.")
    return why_no_measurement(values, samples)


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
            f"{quoted(np.compress(missing.any(axis=0), names).tolist())}, first on line "
            f"{lines[missing.any(axis=1).argmax()]}. Each counts as its column's median in the training data."
        )


def _samples(table: Table, column: int | None) -> Array:
    names = map_text(table.text(column), tidy)
    present = set(names.unique())
    samples = map_text(names, lambda n: m if (m := without_zero_decimals(n)) in present else n).to_numpy(
        object
    )
    unnamed = samples == ""
    if column is not None and not unnamed.all():
        table.refuse(unnamed, f'the column "{table.names[column]}" is empty. Give every row its sample.')
    return samples
