"""Text that people mean the same, however they typed it."""

import re
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.core.wording import listed

if TYPE_CHECKING:  # planning a run needs no tables
    import pandas as pd

_NO_CLASS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "?", "__ignore__"}
"""As R, pandas, spreadsheets, databases, Weka and LabelMe write it. "None" and "-" are common classes."""
_WHOLE_WITH_DECIMALS = re.compile(r"\A([+-]?\d+)[.,]0+\Z")


def tidy(text: str) -> str:
    """Without stray spaces, and with accents encoded in one way."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\0", "").split())


def class_name(cell: str) -> str:
    """A table's cell as a label, which is empty for an unlabelled object."""
    return "" if (name := tidy(cell)) in _NO_CLASS else name


def without_zero_decimals(text: str) -> str:
    """pandas writes 1 as 1.0 in a column that has gaps."""
    return _WHOLE_WITH_DECIMALS.sub(r"\1", text)


def folded(text: str) -> str:
    """Equal for texts that differ only in letter case or spacing, and for 1 and 1.0. "_" is a space."""
    words = unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split()
    return without_zero_decimals(" ".join(words))


def quoted(names: Iterable[str], most: int = 12) -> str:
    """Users' names for a message, in quotes so that their exact spelling shows."""
    return listed([f'"{name[:60]}"' for name in names if name] or ["nothing"], most)


def respellings(labels: "pd.Series") -> dict[str, str]:
    """For each label that is another spelling of a class, that class's most common spelling."""
    usual = {folded(NOT_AN_OBJECT): NOT_AN_OBJECT, "": ""}
    spellings = {
        label: usual.setdefault(folded(label) or label.strip(), tidy(label)) for label in _by_count(labels)
    }
    return {label: spelling for label, spelling in spellings.items() if label != spelling}


def _by_count(labels: "pd.Series") -> list[str]:
    """The most common first, but 1 before 1.0."""
    common_first = labels.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    return sorted(common_first, key=lambda label: label != without_zero_decimals(label))
