"""Shares by group. The units are samples, not objects: two boars differ by more than counting explains."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

GROUP_COLUMNS = [
    *("group", "class", "samples", "fraction", "low", "high", "sd"),
    *("versus", "difference", "difference_low", "difference_high"),
]
_UPPER_QUANTILE = 0.975


def group_fractions(shares: pd.DataFrame) -> pd.DataFrame:
    """As groups.csv: the mean of the samples' shares, and its difference from that of the first group.

    `shares` has `sample`, `group`, `specimen`, `class`, and each `fraction` in its `whole_` interval.
    Replicates of a specimen are averaged into one unit. Intervals are Student's and Welch's, but never
    narrower than the samples' own intervals allow: three samples without a rare class do not prove it absent.
    """
    shares = shares[(shares["group"] != "") & shares["fraction"].notna()]
    replicated = shares["specimen"] != ""
    units = shares.assign(
        replicated=replicated,
        unit=shares["specimen"].where(replicated, shares["sample"]),
        below=(shares["fraction"] - shares["whole_low"]) ** 2,
        above=(shares["whole_high"] - shares["fraction"]) ** 2,
    )
    groups = _means(_means(units, ["group", "class", "replicated", "unit"]), ["group", "class"])
    size, mean = groups["samples"], groups["fraction"]
    groups["variance"] = groups["sd"] ** 2 / size
    reach = stdtrit(size - 1, _UPPER_QUANTILE) * np.sqrt(groups["variance"])
    groups["low"] = (mean - np.maximum(reach, np.sqrt(groups["below"]))).clip(lower=0)
    groups["high"] = (mean + np.maximum(reach, np.sqrt(groups["above"]))).clip(upper=1)

    first = groups.drop_duplicates("class").set_index("class").loc[groups["class"]].set_axis(groups.index)
    variance = groups["variance"] + first["variance"]
    freedom = variance**2 / sum(part["variance"] ** 2 / (part["samples"] - 1) for part in (groups, first))
    reach = (stdtrit(freedom, _UPPER_QUANTILE) * np.sqrt(variance)).mask(variance == 0, 0)
    others = groups["group"] != first["group"]
    difference = (mean - first["fraction"]).where(others)
    return groups.assign(
        versus=first["group"].where(others, ""),
        difference=difference,
        difference_low=(difference - np.maximum(reach, np.sqrt(groups["below"] + first["above"]))).clip(-1),
        difference_high=(difference + np.maximum(reach, np.sqrt(groups["above"] + first["below"]))).clip(
            upper=1
        ),
    )[GROUP_COLUMNS]


def _means(units: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """`below` and `above` are the squared reaches of an interval, which shrink as a mean's variance does."""
    means = units.groupby(keys, sort=False).agg(
        samples=("fraction", "size"),
        fraction=("fraction", "mean"),
        sd=("fraction", "std"),
        below=("below", "mean"),
        above=("above", "mean"),
    )
    means[["below", "above"]] = means[["below", "above"]].div(means["samples"], axis=0)
    return means.reset_index()
