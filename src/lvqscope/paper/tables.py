"""The experiments' tables as the page words them. The CSV files keep the columns' own names."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd

from lvqscope.core.difference import Difference
from lvqscope.core.wording import percent, signed

Words: TypeAlias = Mapping[str, Mapping[str, str]]
"""For each column of names, their wording."""

_NAMES = {
    "step_size": "Step size",
    "rule": "Learner",
    "protocol": "Test",
    "cost": "Cost",
    "model": "Model",
    "method": "Method",
}
_NUMBERS = {
    "objects": ("P, the objects drawn", ",.0f"),
    "labels_read": ("Labels read", ",.0f"),
    "n": ("Test objects", ",.0f"),
    "correct": ("Right answers", ",.1f"),
    "paper_error": ("Error, the paper's protocol", ".1%"),
    "held_out_error": ("Error, held out", ".1%"),
    "accuracy": ("Accuracy", ".1%"),
    "deviation": ("Standard deviation", ".1%"),
    "balanced_accuracy": ("Balanced accuracy", ".1%"),
    "context_weight": ("Weight of the frequencies", ".2f"),
    "published_accuracy": ("Published accuracy", ".1%"),
    "published_deviation": ("Published deviation", ".1%"),
    "published_context_weight": ("Published weight", ".2f"),
}
# A heading, and the prefix of the columns `low` and `high` that share its cell.
_DIFFERENCES = {
    "paper_difference": ("Less LVQ1's, in points", "paper_"),
    "held_out_difference": ("Less LVQ1's held out, in points", "held_out_"),
    "gain": ("Gain, in points", "gain_"),
}


def worded(table: pd.DataFrame, words: Words) -> dict[str, Any]:
    """The `header` and the `rows`, all as text."""
    columns: dict[str, list[str]] = {}
    for name, values in table.items():
        if name in _NAMES:
            columns[_NAMES[name]] = [words[name][value] for value in values]
        elif name in _DIFFERENCES:
            heading, prefix = _DIFFERENCES[name]
            bounds = zip(values, table[f"{prefix}low"], table[f"{prefix}high"], strict=True)
            columns[heading] = [_points(Difference(*three)) for three in bounds]
        elif name == "low":
            bounds_of_accuracy = zip(values, table["high"], strict=True)
            columns["Interval"] = [
                f"{percent(low, 1)} to {percent(high, 1)}" for low, high in bounds_of_accuracy
            ]
        elif not name.endswith(("low", "high")):
            heading, layout = _NUMBERS[name]
            columns[heading] = ["–" if math.isnan(value) else format(value, layout) for value in values]
    return {"header": list(columns), "rows": list(zip(*columns.values(), strict=True))}


def _points(difference: Difference) -> str:
    if math.isnan(difference.mean):
        return "–"
    mean, low, high = (signed(100 * value) for value in difference)
    return f"{mean} ({low} to {high})" if difference.has_interval else mean
