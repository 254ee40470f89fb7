"""The classes and their keys. They are kept beside the labels, so a key means the same in every browser."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.io.csv_out import map_text, unescape
from lvqscope.io.spelling import folded, tidy
from lvqscope.io.tables import read_table

KEYS = tuple("1234567890abcdehijkmoqwy")
"""The other letters are commands."""
NO_CLASSES = pd.DataFrame({"class": [], "key": []}, dtype=object)


def read_classes(path: Path) -> pd.DataFrame:
    table = read_table(path, text=list(NO_CLASSES))
    return pd.DataFrame({name: map_text(table.text(table.require(name)), unescape) for name in NO_CLASSES})


def class_keys(stored: pd.DataFrame, in_use: Iterable[str]) -> dict[str, str]:
    """Each class's key, which may be empty. Those `in_use` give the spelling, and take any free keys."""
    spellings = {folded(name): name for name in in_use}
    wanted = [*zip(stored["class"].tolist(), stored["key"].tolist(), strict=True)]
    keys: dict[str, str] = {}
    for name, key in [*wanted, *((name, "") for name in spellings.values())]:
        if folded(name) not in ("", folded(NOT_AN_OBJECT)):
            is_free = key.lower() in KEYS and key.lower() not in keys.values()
            keys.setdefault(spellings.setdefault(folded(name), tidy(name)), key.lower() if is_free else "")
    free = (key for key in KEYS if key not in keys.values())
    return {name: key or next(free, "") for name, key in keys.items()}
