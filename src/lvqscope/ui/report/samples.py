"""The report's per-sample results, and what it says about the predictions as a whole."""

import shlex
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.api.sample_shares import without_guesses
from lvqscope.core.metrics import calibration_error
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.core.wording import counted, listed, percent

_BYTES_PER_CELL = 180
_ENOUGH_OBJECTS = 200


@dataclass(frozen=True)
class SampleResults:
    classes: list[str]
    rows: list[dict[str, Any]]
    left_out: int
    not_counted: list[str]
    check_command: str
    enough_objects: int = _ENOUGH_OBJECTS


def sample_results(samples: pd.DataFrame, dataset: str, budget: int) -> SampleResults:
    """As many samples as fit in about `budget` bytes."""
    shown = _counted_rows(samples)
    classes = list(shown["class"].unique())
    kept = max(budget // (_BYTES_PER_CELL * len(classes)), 1) * len(classes)
    cells = shown.iloc[:kept].to_dict("records")
    rows = [
        {key: own[0][key] for key in ("sample", "unfamiliar", "basis")}
        | {"size": round(sum(cell["estimate"] for cell in own)), "cells": own}
        for own in (cells[start : start + len(classes)] for start in range(0, len(cells), len(classes)))
    ]
    outside = [
        name for name in samples["class"].unique() if name not in (*classes, NOT_AN_OBJECT, UNKNOWN_CLASS)
    ]
    return SampleResults(
        classes, rows, len(shown) // len(classes) - len(rows), outside, check_command(dataset, "SAMPLE")
    )


def result_sentences(samples: pd.DataFrame) -> list[str]:
    alone = samples["sample"].nunique() == 1
    samples = without_guesses(_counted_rows(samples)).dropna(subset="fraction")
    strangers = (samples["class"] == UNKNOWN_CLASS) & (samples["fraction"] > 0)
    samples = samples if strangers.any() else samples[samples["class"] != UNKNOWN_CLASS]
    if samples["class"].nunique() < 2:  # "100% sperm" says nothing
        return []
    by_class = samples.groupby("class")["fraction"].mean().sort_values(ascending=False)
    if samples["sample"].nunique() == 1:
        rows = samples.nlargest(3, "fraction").to_dict("records")
        parts = [
            f"{percent(r['fraction'])} {r['class']} ({percent(r['whole_low'])} to {percent(r['whole_high'])})"
            for r in rows
        ]
        return [f"{'The sample' if alone else rows[0]['sample']} holds {listed(parts)}."]
    if len(known := by_class.index.drop(UNKNOWN_CLASS, errors="ignore")) == 2:
        own = samples[samples["class"] == known[1]]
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


def check_command(dataset: str, sample: str) -> str:
    return shlex.join(["lvqscope", "label", "--dataset", dataset, "--check", sample])


def novelty_warnings(samples: pd.DataFrame, dataset: str) -> list[str]:
    warnings = []
    if unfit := list(samples.loc[samples["basis"] == "guess", "sample"].unique()):
        warnings.append(
            f"The model does not fit {listed(unfit)}: the objects are unlike the training data, so no share "
            f"is given. To get one, label a part of each sample with: {check_command(dataset, unfit[0])}"
        )
    strangers = samples[
        (samples["class"] == UNKNOWN_CLASS)
        & (samples["estimate"] > samples["labelled"])
        & (samples["basis"] == "model")
    ]
    if len(strangers):
        shares = [f"{row['estimate']:,.0f} in {row['sample']}" for row in strangers.to_dict("records")]
        warnings.append(
            f"Some objects fit no class of the model, and count as {UNKNOWN_CLASS}: about {listed(shares)}. "
            "Those that are marked far, below, show what they look like."
        )
    return warnings


def _counted_rows(samples: pd.DataFrame) -> pd.DataFrame:
    """Of the classes that have a share, and of `unknown_class` only where some sample has any."""
    by_class = samples.groupby("class")[["fraction", "estimate"]].transform("max")
    has_share = (
        by_class["fraction"].notna()
        if by_class["fraction"].notna().any()
        else samples["class"] != NOT_AN_OBJECT
    )
    return samples[has_share & ((samples["class"] != UNKNOWN_CLASS) | (by_class["estimate"] > 0))]
