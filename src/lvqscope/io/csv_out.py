"""CSV files that a spreadsheet opens without running any of their text as a formula."""

import csv
import re
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from lvqscope.io.atomic import replacing

# Signs alone ("++", "+/-") and signed numbers ("-1") are common class names, and harmless.
# Leading white space can hide a formula, and readers tend to drop it.
_FORMULA = r"(?![-+/]+\Z|[+-][0-9]+(?:\.[0-9]+)?\Z)[\s=+\-@]"
# Text that already looks escaped is escaped again, so that the inverse is exact.
_NEEDS_ESCAPE = re.compile(f"'*{_FORMULA}")


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would evaluate."""
    return f"'{text}" if _NEEDS_ESCAPE.match(text) else text


def unescape(text: str) -> str:
    """The inverse of `escape`."""
    return text[1:] if text.startswith("'") and _NEEDS_ESCAPE.match(text) else text


def write_csv(table: pd.DataFrame, path: Path, start: bytes = b"") -> None:
    """Write `table` without its index, atomically and in UTF-8, with its text and headers escaped.

    The rows follow any `start`, which is what this function wrote for earlier rows with the same columns.
    """
    safe = table.copy(deep=False)
    has_return = False
    for name in table.select_dtypes(exclude=["number", "bool"]):
        safe[name] = map_text(table[name], escape)
        has_return |= any("\r" in text for text in table[name].unique() if isinstance(text, str))
    # Minimal quoting in older Pythons overlooks a carriage return, which would then start a new row.
    quoting = csv.QUOTE_NONNUMERIC if has_return else csv.QUOTE_MINIMAL
    safe.columns = [escape(str(name)) for name in table.columns]
    with replacing(path) as temporary:
        temporary.write_bytes(start)
        safe.to_csv(temporary, mode="a", header=not start, index=False, lineterminator="\n", quoting=quoting)


def map_text(column: pd.Series, change: Callable[[str], str]) -> pd.Series:
    """Apply `change` once to each distinct string in `column`, leaving other values as they are."""
    changes = {
        text: new for text in column.unique() if isinstance(text, str) and (new := change(text)) != text
    }
    if not changes:
        return column
    values = column.astype(object)
    return values.mask(values.isin(changes), values.map(changes))
