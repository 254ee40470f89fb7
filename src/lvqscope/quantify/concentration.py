"""Objects per volume or mass: from the part of a slide that was examined, a chamber, or marker spores."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import betaincinv, gammaincinv

from lvqscope.core.wording import listed

_ML_PER_MM2_AND_UM = 1e-6
_TAIL = 0.025


def total_concentrations(samples: pd.DataFrame, units: Mapping[str, str]) -> tuple[pd.DataFrame, list[str]]:
    """Each sample's `concentration` with its counting interval and `unit`, and warnings of those without.

    `samples` has the sample sheet's numbers, with the area of the frames where it gave no `examined_area`,
    and the counts: `objects` and `markers`, and both again `_with_cut`. The `factor` of the result turns
    any count into a concentration.
    """
    in_chamber, by_mass = samples["chamber_depth"].notna(), samples["mass"].notna()
    by_markers = samples["markers_added"].notna() & ~in_chamber
    amount = samples["mass"].fillna(samples["volume"])
    found_markers = samples["markers_with_cut"].where(samples["markers"] >= 1)  # an estimate can be 0.2
    # Each method's samples, and how much material it says was examined. The first that applies is used.
    methods = {
        "chamber": (in_chamber, samples["examined_area"] * samples["chamber_depth"] * _ML_PER_MM2_AND_UM),
        "markers": (by_markers, amount * found_markers / samples["markers_added"]),
        "part of the area": (samples["area"].notna(), amount * samples["examined_area"] / samples["area"]),
        "all imaged": (amount.notna(), amount),
    }
    applies, amounts = zip(*methods.values(), strict=True)
    examined = np.select(applies, amounts)
    factor = samples["dilution"].fillna(1) / np.where(examined > 0, examined, np.nan)

    count, markers = samples["objects"], samples["markers"].where(by_markers)
    per_count = factor * (samples["objects_with_cut"] / count).fillna(1)
    # Poisson limits after Garwood. With markers both counts vary, and their ratio is a binomial's odds.
    lower, upper = betaincinv(count, markers + 1, _TAIL), betaincinv(count + 1, markers, 1 - _TAIL)
    low = np.where(by_markers, markers * lower / (1 - lower), gammaincinv(count, _TAIL))
    high = np.where(by_markers, markers * upper / (1 - upper), gammaincinv(count + 1, 1 - _TAIL))
    unit = np.select(
        [factor.isna(), in_chamber, by_mass],
        ["", "per ml", f"per {units.get('mass', 'g')}"],
        f"per {units.get('volume', 'unit of volume')}",
    )
    table = {
        "concentration": per_count * count,
        "concentration_low": per_count * np.where(count > 0, low, 0),
        "concentration_high": per_count * high,
        "unit": unit,
        "method": np.where(factor.isna(), "", np.select(applies, list(methods), "")),
        "factor": factor,
    }
    has_amount = amount.notna() | in_chamber
    lacks = {
        "no marker was counted": by_markers & factor.isna(),
        "give `pixel_size`, or `examined_area` in the sample sheet": has_amount & ~by_markers & factor.isna(),
        "give `volume` or `mass` beside `area` in the sample sheet": samples["area"].notna() & ~has_amount,
    }
    warnings = [
        f"There is no concentration for {listed(samples.index[rows].tolist())}: {reason}."
        for reason, rows in lacks.items()
        if rows.any()
    ]
    if (beyond := has_amount & (samples["examined_area"] > samples["area"])).any():
        warnings.append(
            f"The frames of {listed(samples.index[beyond].tolist())} cover more than the whole `area`. "
            "Check that it is in mm², and check `pixel_size`."
        )
    return pd.DataFrame(table), warnings
