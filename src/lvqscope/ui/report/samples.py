"""The report's shares for each sample, the sentence that sums them up, and the warnings about them."""

import shlex
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import pandas as pd

from lvqscope.api.sample_shares import without_guesses
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS, Basis
from lvqscope.core.wording import listed, percent
from lvqscope.ui.report.ordering import MOST_ROWS, in_order, ordered_by

ENOUGH_OBJECTS = 200
_MOST_CELLS = 25_000
_SAYS_NOTHING = 0.9
"""An interval this wide leaves the share unknown."""
_SURELY_RARE = 0.05


@dataclass(frozen=True)
class Share:
    """As a row of samples.csv. `low` and `high` are for the whole sample."""

    name: str
    fraction: float
    low: float
    high: float
    imaged: tuple[float, float]
    estimate: float
    concentration: float

    @property
    def is_known(self) -> bool:
        return self.high - self.low < _SAYS_NOTHING  # false for NaN too

    @property
    def is_surely_rare(self) -> bool:
        return self.fraction == 0 and self.high <= _SURELY_RARE

    @property
    def text(self) -> str:
        return _share_text(self.fraction)

    def __str__(self) -> str:
        return f"{self.text} {self.name} ({percent(self.low)} to {percent(self.high)})"


@dataclass(frozen=True)
class SampleRow:
    name: str
    basis: Basis
    unfamiliar: bool
    shares: list[Share]

    @property
    def size(self) -> int:
        return round(sum(share.estimate for share in self.shares))

    def largest(self, count: int) -> list[Share]:
        present = [share for share in self.shares if share.is_known and share.fraction > 0]
        return sorted(present, key=lambda share: -share.fraction)[:count]


@dataclass(frozen=True)
class SampleResults:
    classes: list[str]
    rows: list[SampleRow]
    left_out: int
    not_counted: list[str]
    check_command: str
    enough_objects: int = ENOUGH_OBJECTS


def sample_results(samples: pd.DataFrame, dataset: str, most_cells: int = _MOST_CELLS) -> SampleResults:
    shown = counted_rows(samples)
    classes, names = list(shown["class"].unique()), shown["sample"].unique()
    rows = _rows(shown[shown["sample"].isin(names[: min(most_cells // len(classes), MOST_ROWS)])])
    outside = in_order({*samples["class"].unique()} - {*classes, NOT_AN_OBJECT, UNKNOWN_CLASS})
    return SampleResults(classes, rows, len(names) - len(rows), outside, check_command(dataset, "SAMPLE"))


def result_sentences(samples: pd.DataFrame) -> list[str]:
    alone = samples["sample"].nunique() == 1
    samples = without_guesses(counted_rows(samples)).dropna(subset="fraction")
    strangers = (samples["class"] == UNKNOWN_CLASS) & (samples["fraction"] > 0)
    samples = samples if strangers.any() else samples[samples["class"] != UNKNOWN_CLASS]
    if samples["class"].nunique() < 2:  # "100% sperm" says nothing
        return []
    if samples["sample"].nunique() == 1:
        (row,) = _rows(samples)
        parts = list(map(str, row.largest(3)))
        return [f"{'The sample' if alone else row.name} holds {listed(parts)}."] if parts else []
    by_class = samples.groupby("class")["fraction"].mean().sort_values(ascending=False)
    if len(known := by_class.index.drop(UNKNOWN_CLASS, errors="ignore")) == 2:
        own = samples[samples["class"] == known[1]]
        low, high = own.loc[own["fraction"].idxmin()], own.loc[own["fraction"].idxmax()]
        least, most = _share_text(low["fraction"]), _share_text(high["fraction"])
        if least == most:
            return [f"The share of {known[1]} is {least} in every sample that has one."]
        return [
            f"The share of {known[1]} runs from {least} in {low['sample']} to {most} in {high['sample']}."
        ]
    return [
        f"The average sample holds {listed([f'{percent(v)} {name}' for name, v in by_class[:3].items()])}."
    ]


def check_command(dataset: str, sample: str) -> str:
    return shlex.join(["lvqscope", "label", "--dataset", dataset, "--check", sample])


def novelty_warnings(samples: pd.DataFrame, dataset: str) -> list[str]:
    warnings = []
    if unfit := in_order(samples.loc[samples["basis"] == "guess", "sample"].unique()):
        warnings.append(
            f"The model does not fit {listed(unfit)}: the objects are unlike the training data, so no share "
            f"is given. To get one, label a part of each sample with: {check_command(dataset, unfit[0])}"
        )
    strangers = samples[
        (samples["class"] == UNKNOWN_CLASS)
        & (samples["estimate"] > samples["labelled"])
        & (samples["basis"] == "model")
    ].sort_values("estimate", ascending=False, kind="stable")
    if len(strangers):
        shares = [f"{row['estimate']:,.0f} in {row['sample']}" for row in strangers.to_dict("records")]
        warnings.append(
            f"Some objects fit no class of the model, and count as {UNKNOWN_CLASS}: about {listed(shares)}. "
            "Under “Why this answer?” in the report, those far from every prototype show what they look like."
        )
    return warnings


def counted_rows(samples: pd.DataFrame) -> pd.DataFrame:
    """Of the classes that have a share, and of `unknown_class` only where some sample has any. In order."""
    by_class = samples.groupby("class")[["fraction", "estimate"]].transform("max")
    has_share = (
        by_class["fraction"].notna()
        if by_class["fraction"].notna().any()
        else samples["class"] != NOT_AN_OBJECT
    )
    shown = samples[has_share & ((samples["class"] != UNKNOWN_CLASS) | (by_class["estimate"] > 0))]
    return ordered_by(shown, "sample", "class")


def _rows(samples: pd.DataFrame) -> list[SampleRow]:
    def share(cell: dict[str, Any]) -> Share:
        whole = cell["fraction"], cell["whole_low"], cell["whole_high"]
        amounts = cell["estimate"], cell.get("concentration", float("nan"))
        return Share(cell["class"], *whole, (cell["low"], cell["high"]), *amounts)

    by_sample = groupby(
        samples.to_dict("records"), lambda row: (row["sample"], row["basis"], row["unfamiliar"])
    )
    return [SampleRow(*facts, list(map(share, cells))) for facts, cells in by_sample]


def _share_text(fraction: float) -> str:
    """Rounding makes neither "0%" nor "100%"."""
    rounded = percent(fraction)
    return {"0%": "<1%", "100%": ">99%"}.get(rounded, rounded) if 0 < fraction < 1 else rounded
