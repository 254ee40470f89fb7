"""Excel and OpenDocument workbooks, as tab-separated text for the one table parser."""

import csv
import io
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from lvqscope.core.errors import InputError

MAX_MEGABYTES = 100
_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a ZIP archive, and Microsoft's older container


def is_workbook(path: Path) -> bool:
    """The content decides: ImageJ long saved tab-separated text as Results.xls."""
    try:
        with path.open("rb") as file:
            return file.read(4) in _SIGNATURES
    except OSError as error:
        raise InputError(f"{path}: cannot read this file ({error.strerror}).") from error


def read_sheets(path: Path) -> dict[str, str]:
    """The text of each visible sheet, by its name. Line N of the text is row N of the sheet."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise InputError(f'{path}: workbooks are limited to {MAX_MEGABYTES} MB. Save it as "CSV UTF-8".')
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as workbook:
            merged = path.suffix.lower() != ".ods"  # calamine cannot tell which of its cells are merged
            return {
                sheet.name: _as_text(workbook.get_sheet_by_name(sheet.name, load_merged_cells=merged), merged)
                for sheet in workbook.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            }
    except (CalamineError, OSError) as error:
        raise InputError(f"{path}: cannot read this workbook ({error}).") from error


def _as_text(sheet: CalamineSheet, merged: bool) -> str:
    text = io.StringIO()
    rows = sheet.to_python(skip_empty_area=False)
    # A label merged down several rows is stored in the first, and meant for them all.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merged else []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    csv.writer(text, delimiter="\t").writerows(map(_as_shown, row) for row in rows)
    return text.getvalue()


def _as_shown(cell: object) -> str:
    # Workbooks store every number as a float, but sample 7 is not called "7.0".
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else " ".join(str(cell).splitlines())
