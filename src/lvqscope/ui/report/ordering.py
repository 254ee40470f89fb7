"""The order in which the report lists samples and classes."""

from collections.abc import Iterable

import pandas as pd

from lvqscope.core.names import ALL_CLASSES, NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.core.wording import natural_key

MOST_ROWS = 1_000
"""Of any table, and so of samples."""
_PLACES = {ALL_CLASSES: -1, UNKNOWN_CLASS: 1, NOT_AN_OBJECT: 2}


def in_order(names: Iterable[str]) -> list[str]:
    """Naturally sorted, with what is no real class at the ends."""
    return sorted(names, key=lambda name: (_PLACES.get(name, 0), natural_key(name)))


def ordered_by(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
    def places(names: pd.Series) -> pd.Series:
        return names.map({name: place for place, name in enumerate(in_order(names.unique()))})

    return table.sort_values(list(columns), key=places, kind="stable")
