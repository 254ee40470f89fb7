"""Tables as Excel and ImageJ save them. What the columns mean is up to the caller."""

import io
import re
import sys
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.io.csv_out import map_text
from lvqscope.io.spelling import folded, quoted
from lvqscope.io.table_layout import HEAD_LINES, Layout, find_layout
from lvqscope.io.text_files import open_text
from lvqscope.io.workbooks import is_workbook, read_sheets

MAX_CELLS = 60_000_000
MAX_COLUMNS = 20_000
_CHUNK_CELLS = 2_000_000

_MISSING = ["", "NA", "N/A", "NaN", "nan", "null", "None", "-", "?", "∞", "-∞"]
_MISSING += ["#N/A", "#NV", "#DIV/0!", "#NUM!", "#VALUE!", "#REF!"]
_MISSING_FOLDED = {text.casefold() for text in _MISSING}
_MEANT_AS_NUMBER = re.compile(r"[-+(]?\d[\d.,'\s]*(\)|-|%|\s\S{1,4})?")
_THOUSANDS_SPACE = re.compile(r"(?<=\d) (?=\d{3}\b)")


@dataclass(frozen=True)
class Table:
    """The rows of a table that hold anything. Columns go by position, since names can repeat or be empty."""

    path: Path
    names: list[str]
    cells: pd.DataFrame
    """Indexed by the line in the file."""
    decimal_mark: str

    @property
    def lines(self) -> Array:
        return self.cells.index.to_numpy()

    def find_all(self, name: str) -> list[int]:
        """The columns of this name. Letter case and spacing count only where they tell columns apart."""
        found = self._columns_by_folded_name.get(folded(name), [])
        return [column for column in found if self.names[column] == name] or found

    def find(self, name: str) -> int | None:
        found = self.find_all(name)
        if len(found) > 1:
            raise InputError(f'{self.path}: {len(found)} columns are called "{name}". Rename all but one.')
        return found[0] if found else None

    def require(self, name: str) -> int:
        column = self.find(name)
        if column is None:
            raise InputError(
                f'{self.path}: there is no column "{name}". The header has {quoted(self.names)}.'
            )
        return column

    def refuse(self, faulty: Array, message: str) -> None:
        """Raise `message` for the first of the `faulty` rows, if there is one."""
        if faulty.any():
            raise InputError(f"{self.path}, line {self.lines[faulty.argmax()]}: {message}")

    def rows(self, kept: Array) -> "Table":
        return self if kept.all() else replace(self, cells=self.cells[kept])

    def text(self, column: int | None) -> pd.Series:
        """A column that was read as text, exactly as written. No column gives empty texts."""
        return pd.Series("", self.cells.index) if column is None else self.cells[column].fillna("")

    def holds_text(self, column: int) -> bool:
        """Whether most of what the column holds is not even meant as a number."""
        values, strays = self._parse(column)
        words = sum(
            count for text, count in strays.value_counts().items() if not _MEANT_AS_NUMBER.fullmatch(text)
        )
        return 2 * words > int(np.sum(~np.isnan(values))) + len(strays)

    def numbers(self, column: int, advice: str = "") -> Array:
        """float64, with NaN for missing values. Any other text is an error, which ends in `advice`."""
        values, strays = self._parse(column)
        if len(strays):
            raise InputError(
                f'{self.path}, line {strays.index[0]}: "{strays.iloc[0][:60]}" in column '
                f'"{self.names[column]}" is not a plain number. Write it like 1234{self.decimal_mark}5, '
                f"without units or thousands separators.{advice}"
            )
        return values

    @cached_property
    def _columns_by_folded_name(self) -> dict[str, list[int]]:
        columns = defaultdict(list)
        for column, name in enumerate(self.names):
            columns[folded(name)].append(column)
        return columns

    def _parse(self, column: int) -> tuple[Array, pd.Series]:
        """The column's numbers, and the cells that are neither numbers nor missing."""
        cells = self.cells[column]
        if cells.dtype.kind in "iuf":
            return cells.to_numpy(np.float64), cells.iloc[:0]
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        parsed = [_to_number(cell, self.decimal_mark) for cell in distinct.tolist()]
        stray = np.array([number is None for number in parsed], bool)[codes]
        return np.array(parsed, np.float64)[codes], cells[stray].astype(str).str.strip()


def read_table(
    path: Path, text: Sequence[str], expected: Sequence[str] = (), also_text: Sequence[str] = ()
) -> Table:
    """Read the table in `path`, keeping the columns named in `text` and `also_text` as written.

    The names in `text` and `expected` help to tell the header from a title, and the right sheet from others.
    """
    names = [*text, *expected]
    if is_workbook(path):
        sheet, layout = _choose_sheet(path, names)
        return _read_rows(path, io.StringIO(sheet, newline=""), layout, text, also_text)
    with open_text(path) as file:
        head = list(islice(file, HEAD_LINES))
        found = find_layout(head, names)
        if found and len(found.names) * len(head) * path.stat().st_size > MAX_CELLS * sum(map(len, head)):
            raise InputError(f"{path}: tables are limited to {MAX_CELLS:,} cells. Split it, or drop columns.")
        file.seek(0)
        return _read_rows(path, file, found, text, also_text)


def _choose_sheet(path: Path, expected: Sequence[str]) -> tuple[str, Layout | None]:
    sheets = read_sheets(path)
    layouts = {
        name: layout
        for name, sheet in sheets.items()
        if (layout := find_layout(sheet.split("\n", HEAD_LINES)[:HEAD_LINES], expected, "\t"))
    }
    if not layouts:
        return "", None
    best = max(layouts, key=lambda name: layouts[name].plausibility)
    rivals = [name for name, layout in layouts.items() if layout.plausibility == layouts[best].plausibility]
    if len(rivals) > 1:
        raise InputError(
            f"{path}: the sheets {quoted(rivals)} could each be the table. "
            "Put all rows on one sheet, and hide or delete the others."
        )
    return sheets[best], layouts[best]


def _read_rows(
    path: Path, file: TextIO, layout: Layout | None, text: Sequence[str], also_text: Sequence[str]
) -> Table:
    if layout is None:
        raise InputError(f"{path}: there is no table in this file.")
    if layout.lacks_header:
        raise InputError(
            f"{path}, line {layout.header_line}: expected a header that names the columns, such as "
            f"{quoted(text)}, but found {quoted(layout.names)}."
        )
    width = len(layout.names)
    if width > MAX_COLUMNS:
        raise InputError(f"{path}: tables are limited to {MAX_COLUMNS:,} columns, and this has {width:,}.")
    text_names = {folded(name) for name in (*text, *also_text)}
    text_columns = {column for column, name in enumerate(layout.names) if folded(name) in text_names}
    other_columns = set(range(width + 1)) - text_columns
    decimal_mark = layout.decimal_mark(other_columns)
    for _ in range(layout.header_line):
        file.readline()
    try:
        with warnings.catch_warnings(action="ignore"):  # of long rows, which are refused below
            chunks = pd.read_csv(
                file,
                sep=layout.separator,
                decimal=decimal_mark,
                header=None,
                names=range(width + 1),  # the spare column catches rows that are longer than the header
                index_col=False,
                dtype=dict.fromkeys(text_columns, object),
                keep_default_na=False,
                na_values=dict.fromkeys(other_columns, _MISSING) | {column: [""] for column in text_columns},
                skipinitialspace=True,
                skip_blank_lines=False,
                chunksize=max(_CHUNK_CELLS // width, 1),
                low_memory=False,
            )
            cells = pd.concat(_compact(chunk, other_columns, decimal_mark) for chunk in chunks)
    except pd.errors.ParserError as error:
        raise _explain(error, path, layout) from error
    cells.index = layout.header_line + _line_offsets(cells)
    if (overlong := cells.pop(width).dropna()).size:
        raise _too_many_cells(path, overlong.index[0], layout)
    return Table(path, layout.names, _without_empty_rows(cells), decimal_mark)


def _compact(chunk: pd.DataFrame, columns: set[int], decimal_mark: str) -> pd.DataFrame:
    """Convert those of `columns` that hold oddly written numbers: as text they take many times the memory."""
    for column in columns.intersection(chunk.select_dtypes(exclude=["number", "bool"])):
        parsed = (_to_number(cell, decimal_mark) for cell in chunk[column].tolist())
        numbers = list(takewhile(lambda number: number is not None, parsed))
        if len(numbers) == len(chunk):
            chunk[column] = numbers
    return chunk


def _explain(error: Exception, path: Path, layout: Layout) -> InputError:
    """Restate the parser's complaint, whose line numbers start below the header."""
    if overlong := re.search(r"fields in line (\d+)", str(error)):
        return _too_many_cells(path, layout.header_line + int(overlong[1]), layout)
    if unclosed := re.search(r"inside string starting at row (\d+)", str(error)):
        line = layout.header_line + int(unclosed[1]) + 1
        return InputError(f'{path}, line {line}: a quotation mark (") is never closed. Remove or close it.')
    return InputError(f"{path}: cannot read this table ({error}).")


def _too_many_cells(path: Path, line: int, layout: Layout) -> InputError:
    return InputError(
        f"{path}, line {line}: more cells than the {len(layout.names)} of the header on line "
        f"{layout.header_line}. Name every column, and put cells that contain {layout.separator!r} in quotes."
    )


def _line_offsets(cells: pd.DataFrame) -> Array:
    """How far below the header each row starts; a quoted cell can span several lines."""
    breaks = np.zeros(len(cells), np.int64)
    for _, column in cells.select_dtypes(exclude=["number", "bool"]).items():
        spans = {cell: cell.count("\n") for cell in column.unique() if isinstance(cell, str) and "\n" in cell}
        if spans:
            breaks += column.map(spans).fillna(0).to_numpy(np.int64)
    return np.cumsum(breaks + 1) - breaks


def _without_empty_rows(cells: pd.DataFrame) -> pd.DataFrame:
    empty = np.arange(len(cells))
    for _, column in cells.items():
        candidates = map_text(column.iloc[empty], str.strip)
        empty = empty[(candidates.isna() | (candidates == "")).to_numpy()]
    return cells.drop(index=cells.index[empty]) if len(empty) else cells


def _to_number(cell: object, decimal_mark: str) -> float | None:
    """NaN for a missing value, and None for text that is no number."""
    if isinstance(cell, int) and cell.bit_length() >= sys.float_info.max_exp:
        return np.inf
    if not isinstance(cell, str):
        return float(cell) if isinstance(cell, int | float) and not isinstance(cell, bool) else None
    text = unicodedata.normalize("NFKC", cell).strip().replace("−", "-")
    if text.casefold() in _MISSING_FOLDED:
        return np.nan
    if "_" in text or (decimal_mark == "," and "." in text):  # float() would take 1_2 for 12
        return None
    try:
        return float(_THOUSANDS_SPACE.sub("", text).replace(decimal_mark, "."))
    except ValueError:
        return None
