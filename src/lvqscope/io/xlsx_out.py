"""Excel workbooks in which text stays text: no name becomes a formula, a link, a number or a date."""

import math
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path

import pandas as pd
from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from lvqscope.io.atomic import replacing

_CREATED = datetime(2000, 1, 1)  # not today, so that equal tables give equal files
_WIDTHS = (10, 40)
_ROWS_FOR_WIDTH = 200


def write_workbook(sheets: Mapping[str, pd.DataFrame], path: Path) -> None:
    """A sheet for each table, without its index. Missing values are empty cells."""
    with replacing(path) as temporary, Workbook(temporary, {"default_date_format": "yyyy-mm-dd"}) as workbook:
        workbook.set_properties({"created": _CREATED})
        bold = workbook.add_format({"bold": True})
        for name, table in sheets.items():
            sheet = workbook.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            for column, (header, cells) in enumerate(table.items()):
                texts = [cell for cell in cells.head(_ROWS_FOR_WIDTH) if isinstance(cell, str)]
                longest = max(map(len, [str(header), *texts]))
                sheet.set_column(column, column, min(max(longest, _WIDTHS[0]), _WIDTHS[1]) + 2)
                _write_text(sheet, 0, column, str(header), bold)
                for row, cell in enumerate(cells.tolist(), start=1):
                    _write_cell(sheet, row, column, cell)


def _write_cell(sheet: Worksheet, row: int, column: int, cell: object) -> None:
    if isinstance(cell, str) and cell:
        _write_text(sheet, row, column, cell)
    elif isinstance(cell, date) or (isinstance(cell, int | float) and math.isfinite(cell)):
        sheet.write(row, column, cell)


def _write_text(sheet: Worksheet, row: int, column: int, text: str, style: Format | None = None) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter takes such a string for its own markup, and would leave it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
