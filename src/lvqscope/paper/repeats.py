"""Means over repeats, with intervals, and differences paired by repeat."""

import pandas as pd
from scipy.special import stdtrit


def over_repeats(table: pd.DataFrame, keys: list[str], value: str) -> pd.DataFrame:
    """For each group of `keys`: the mean of `value`, and `low` and `high`, its 95% Student interval."""
    groups = table.groupby(keys, sort=False)[value]
    mean, reach = groups.mean(), stdtrit(groups.count() - 1, 0.975) * groups.sem()
    bounds = {"low": mean - reach, "high": mean + reach}
    return pd.DataFrame({value: mean, **bounds}).clip(-1, 1)  # as errors and their differences are


def with_difference(table: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """`table` with a `difference`: each error less that of the rule `baseline` in the same repeat."""
    keys = ["protocol", "step_size", "objects", "steps", "repeat"]
    reference = table.loc[table["rule"] == baseline].set_index(keys)["error"].rename("reference")
    return table.assign(difference=table["error"] - table.join(reference, on=keys)["reference"])
