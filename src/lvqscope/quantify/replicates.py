"""Whether replicates, such as two smears of one ejaculate, differ by more than counting explains."""

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from lvqscope.core.arrays import Array

REPLICATE_COLUMNS = {
    "specimen": object,
    "samples": int,
    "objects": int,
    "class": object,
    "lowest": float,
    "highest": float,
    "p_value": float,
    "agree": bool,
}
_LEVEL = 0.05
_LEAST_EXPECTED = 5


def replicate_agreement(counts: pd.DataFrame, specimens: pd.Series) -> pd.DataFrame:
    """As replicates.csv: Pearson's chi-squared test of each specimen's table of samples × classes.

    It takes plain counts, as a model's errors are the same for all replicates. `class` is the one whose
    share differs most between them, from `lowest` to `highest`.
    """
    counts = counts[counts.sum(axis=1) > 0]
    rows = []
    for specimen, own in counts.groupby(specimens.loc[counts.index], sort=False):
        if specimen and len(own) > 1:
            shares = own.div(own.sum(axis=1), axis=0)
            widest = (shares.max() - shares.min()).idxmax()
            p_value = _homogeneity(own.to_numpy())
            extremes = shares[widest].min(), shares[widest].max()
            rows.append(
                (specimen, len(own), own.to_numpy().sum(), widest, *extremes, p_value, p_value >= _LEVEL)
            )
    return pd.DataFrame(rows, columns=list(REPLICATE_COLUMNS)).astype(REPLICATE_COLUMNS)


def _homogeneity(counts: Array) -> float:
    """The p-value, with the rare classes pooled, for which the test would not hold."""
    sizes = counts.sum(axis=1) / counts.sum()
    rare = counts.sum(axis=0) * sizes.min() < _LEAST_EXPECTED
    if not rare.all():
        counts = np.column_stack([counts[:, ~rare], counts[:, rare].sum(axis=1)])
    counts = counts[:, counts.any(axis=0)]
    expected = np.outer(sizes, counts.sum(axis=0))
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    return float(chdtrc(freedom, np.sum((counts - expected) ** 2 / expected))) if freedom else 1.0
