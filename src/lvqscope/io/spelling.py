"""Text that people mean the same, however they typed it."""

import unicodedata
from typing import TYPE_CHECKING

from lvqscope.core.names import NOT_AN_OBJECT

if TYPE_CHECKING:  # planning a run needs no tables
    import pandas as pd


def tidy(text: str) -> str:
    """Without stray spaces, and with accents encoded in one way."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(text: str) -> str:
    """Equal for texts that differ only in letter case or spacing. An underscore counts as a space."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def respellings(labels: "pd.Series") -> dict[str, str]:
    """For each label that is another spelling of a class, that class's most common spelling."""
    usual = {folded(NOT_AN_OBJECT): NOT_AN_OBJECT, "": ""}
    spellings = {
        label: usual.setdefault(folded(label) or label.strip(), tidy(label)) for label in _by_count(labels)
    }
    return {label: spelling for label, spelling in spellings.items() if label != spelling}


def _by_count(labels: "pd.Series") -> list[str]:
    return list(labels.value_counts(sort=False).sort_values(ascending=False, kind="stable").index)
