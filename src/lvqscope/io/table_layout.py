"""How a table is laid out, judged from its first rows: separator, header and decimal mark."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import filterfalse, pairwise, zip_longest
from statistics import median_low

from lvqscope.io.spelling import folded, tidy

HEAD_LINES = 200
SEPARATORS = "\t;,"  # by preference, since a comma in a semicolon-separated row is a decimal comma

_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_MARK = re.compile("[.,]")
_COULD_BE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_ECOTAXA_TYPES = {"[t]", "[f]"}
"""In a second line, they say which columns hold text."""


@dataclass(frozen=True)
class Layout:
    separator: str
    header_line: int
    """The line on which the header ends, counting from 1."""
    names: list[str]
    rows: list[list[str]]
    """The first rows below the header."""
    recognised: int
    """How many of the expected names the header has."""

    @property
    def plausibility(self) -> tuple[int, bool, bool]:
        widths = [sum(map(bool, row)) for row in self.rows] or [0]
        several_columns = sum(map(bool, self.names)) > 1 and median_low(widths) > 1
        has_numbers = any(_NUMBER.fullmatch(cell) for row in self.rows for cell in row)
        return self.recognised, several_columns, has_numbers

    @property
    def lacks_header(self) -> bool:
        return not self.recognised and any(_NUMBER.fullmatch(name) for name in self.names)

    def decimal_mark(self, columns: Collection[int]) -> str:
        """The mark that most numbers in `columns` use, where 1,234 and 1.234 settle nothing."""
        clear: Counter[str] = Counter()
        always_a_point = False
        for column in columns:
            cells = [
                cell for row in self.rows for cell in row[column : column + 1] if _NUMBER.fullmatch(cell)
            ]
            clear.update(_MARK.findall(" ".join(filterfalse(_COULD_BE_THOUSANDS.fullmatch, cells))))
            always_a_point |= bool(cells) and all("." in cell for cell in cells)
        if clear:
            return "," if clear[","] > clear["."] else "."
        # Semicolons go with decimal commas, unless a column has ImageJ's three decimals throughout.
        return "," if self.separator == ";" and not always_a_point else "."


def find_layout(
    head: Sequence[str], expected: Collection[str], separators: str = SEPARATORS
) -> Layout | None:
    """The likeliest reading of a file's first lines, or None if they are empty."""
    wanted = {folded(name) for name in expected}
    layouts = filter(None, (_layout(head, separator, wanted) for separator in separators))
    return max(layouts, key=lambda layout: layout.plausibility, default=None)


def _layout(head: Sequence[str], separator: str, wanted: set[str]) -> Layout | None:
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    try:
        records = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error:  # a wide row is one over-long cell under the wrong separator
        return None
    records = [(line, row) for line, row in records if any(row)]
    if not records:
        return None
    lines, rows = zip(*records, strict=True)
    header, recognised = _find_header(rows, wanted)
    names = [tidy(name) for name in rows[header]]
    if (second := _second_of_two_headers(rows)) is not None:
        header, pairs = second, zip_longest(rows[second - 1], rows[second], fillvalue="")
        names = [_joined(tidy(group), tidy(name), wanted) for group, name in pairs]
        recognised = len(wanted.intersection(map(folded, names)))
    if rows[header + 1 :] and 2 * sum(cell in _ECOTAXA_TYPES for cell in rows[header + 1]) > len(names):
        header += 1
    return Layout(separator, lines[header], names, list(rows[header + 1 :]), recognised)


def _second_of_two_headers(rows: Sequence[list[str]]) -> int | None:
    """In a table of several kinds of object, CellProfiler names the kind above each measurement."""
    for index, (above, row) in enumerate(pairwise(rows), 1):
        cells = zip(map(str.lower, above), map(str.lower, row), strict=False)
        if ("image", "imagenumber") in cells and sum(map(bool, above)) > 1:
            return index
    return None


def _joined(group: str, name: str, wanted: set[str]) -> str:
    return name if not group or folded(name) in wanted else f"{group}_{name}".removesuffix("_")


def _find_header(rows: Sequence[list[str]], wanted: set[str]) -> tuple[int, int]:
    """The header's index and its number of expected names. Titles and notes above it are narrower."""
    widths = [sum(map(bool, row)) for row in rows]
    usual_width = median_low(widths[len(widths) // 2 :])
    recognised = [
        len(wanted.intersection(map(folded, row))) if 2 * width >= usual_width else 0
        for row, width in zip(rows, widths, strict=True)
    ]
    if most := max(recognised):
        return max((i for i, count in enumerate(recognised) if count == most), key=widths.__getitem__), most
    # ImageJ and pandas leave the first column, the row number, without a name.
    return next(i for i, row in enumerate(rows) if widths[i] + (not row[0]) >= usual_width), 0
