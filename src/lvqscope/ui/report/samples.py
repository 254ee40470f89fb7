"""The report's per-sample results, and what it says about the predictions as a whole."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.core.metrics import calibration_error
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.core.wording import counted, listed, percent

_BYTES_PER_CELL = 130


@dataclass(frozen=True)
class SampleResults:
    classes: list[str]
    rows: list[dict[str, Any]]
    left_out: int


def sample_results(samples: pd.DataFrame, budget: int) -> SampleResults:
    """As many samples as fit in about `budget` bytes."""
    samples = samples[samples["class"] != NOT_AN_OBJECT]
    classes = list(samples["class"].unique())
    cells = samples.iloc[: max(budget // (_BYTES_PER_CELL * len(classes)), 1) * len(classes)].to_dict(
        "records"
    )
    rows = [
        {
            "sample": own[0]["sample"],
            "unfamiliar": own[0]["unfamiliar"],
            "size": sum(c["count"] for c in own),
            "cells": own,
        }
        for own in (cells[start : start + len(classes)] for start in range(0, len(cells), len(classes)))
    ]
    return SampleResults(classes, rows, len(samples) // len(classes) - len(rows))


def result_sentences(samples: pd.DataFrame) -> list[str]:
    samples = samples[(samples["class"] != NOT_AN_OBJECT) & samples["fraction"].notna()]
    if samples.empty:
        return []
    by_class = samples.groupby("class")["fraction"].mean().sort_values(ascending=False)
    if samples["sample"].nunique() == 1:
        rows = samples.nlargest(3, "fraction").to_dict("records")
        parts = [
            f"{percent(r['fraction'])} {r['class']} ({percent(r['low'])} to {percent(r['high'])})"
            for r in rows
        ]
        return [f"The sample holds {listed(parts)}."]
    if len(by_class) == 2:
        own = samples[samples["class"] == by_class.index[1]]
        low, high = own.loc[own["fraction"].idxmin()], own.loc[own["fraction"].idxmax()]
        return [
            f"The share of {low['class']} runs from {percent(low['fraction'])} in {low['sample']} "
            f"to {percent(high['fraction'])} in {high['sample']}."
        ]
    return [
        f"The average sample holds {listed([f'{percent(v)} {name}' for name, v in by_class[:3].items()])}."
    ]


def confidence_sentences(predictions: pd.DataFrame, applied: bool) -> list[str]:
    """`applied`: the model came from elsewhere, so these labels are its only test."""
    known = predictions[predictions["label"] != ""]
    if known.empty:
        return []
    right = (known["label"] == known["predicted"]).to_numpy()
    gap = 100 * calibration_error(known["confidence"].to_numpy(), right)
    test = (
        [
            f"It agrees with {percent(np.mean(right), 1)} of the {counted(len(known), 'label')} given here "
            "(no test, if it learned from them)."
        ]
        if applied
        else []
    )
    return [*test, f"Its stated confidence is {gap:.1f} points from how often it is right, on average."]


def novelty_warnings(samples: pd.DataFrame) -> list[str]:
    names = list(samples.loc[samples["unfamiliar"], "sample"].unique())
    return (
        [f"Unlike the training data, so check the pictures before you trust the result: {listed(names)}."]
        if names
        else []
    )
