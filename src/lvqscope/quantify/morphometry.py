"""Size and shape of each object, and their means by sample and class."""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from lvqscope.core.arrays import Array
from lvqscope.core.names import ALL_CLASSES

MORPHOMETRY = (
    "length",
    "width",
    "area",
    "perimeter",
    "pixel_perimeter",
    "ellipticity",
    "elongation",
    "acrosome",
)
SUMMARY_COLUMNS = ["sample", "class", "measure", "n", "mean", "sd", "median", "unit"]
CLUMP, AT_THE_BORDER, NOT_COUNTED = "clump", "at the border", "not counted"

_CLUMP_DEVIATIONS = 4
_SMALLEST_CLUMP = 1.25
"""In median areas. Two objects that lie nearly on top of each other cover little more than one."""
_FEWEST_PEERS = 8


def measure_objects(
    objects: pd.DataFrame, acrosomes: Array, pixel_size: float | Array | None
) -> pd.DataFrame:
    """Each object's `MORPHOMETRY`, in µm given a pixel size, and why it is `left_out` of the means, if it is.

    `objects` has `sample`, `class`, the sizes in pixels, and whether it is `counted` and `at_border`.
    Ellipticity is length / width, and elongation (length − width) / (length + width).
    """
    scale = 1.0 if pixel_size is None else pixel_size
    length, width = objects["length"], objects["width"]
    reasons = np.array(["", NOT_COUNTED, AT_THE_BORDER, CLUMP], dtype=object)
    faults = [~objects["counted"], objects["at_border"], _clumps(objects)]
    return objects[["sample", "class"]].assign(
        length=length * scale,
        width=width * scale,
        area=objects["area"] * scale**2,
        perimeter=objects["perimeter"] * scale,
        pixel_perimeter=objects["pixel_perimeter"] * scale,
        ellipticity=length / width,
        elongation=(length - width) / (length + width),
        acrosome=acrosomes.astype(float),
        left_out=reasons[np.select(faults, [1, 2, 3])],
    )


def summarise_measures(measured: pd.DataFrame, in_micrometres: bool) -> pd.DataFrame:
    """As morphometry.csv. An object without a class counts only in `all`.

    A sighting in a video adds to `n` by its share of the video's `moments`.
    """
    kept = measured[measured["left_out"] == ""]
    # A class that is itself called "all" would pass for the total.
    classed = kept[~kept["class"].isin(["", ALL_CLASSES])]
    unit = "µm" if in_micrometres else "px"
    units = {"length": unit, "width": unit, "area": f"{unit}²", "perimeter": unit, "pixel_perimeter": unit}
    parts = [
        _summary(table, name)
        for table in (kept.assign(**{"class": ALL_CLASSES}), classed)
        for name in MORPHOMETRY
    ]
    summary = pd.concat(parts).reset_index()
    summary = summary.assign(unit=[units.get(name, "") for name in summary["measure"]])
    return summary.sort_values(
        ["sample", "class"],
        key=lambda column: column.replace(ALL_CLASSES, "") if column.name == "class" else column,
        ignore_index=True,
    )[SUMMARY_COLUMNS]


def _summary(objects: pd.DataFrame, measure: str) -> pd.DataFrame:
    known = objects[["sample", "class", measure]].assign(n=1 / objects["moments"]).dropna()
    by_class = known.groupby(["sample", "class"])
    numbers = by_class["n"].sum().round().clip(lower=1).astype(int)
    return by_class[measure].agg(mean="mean", sd="std", median="median").assign(n=numbers, measure=measure)


def _clumps(objects: pd.DataFrame) -> pd.Series:
    """The objects that are far larger than the others of their class and sample, by median and MAD."""
    peers = objects.groupby(["sample", "class"]).ngroup()
    size = pd.Series(np.log(objects["area"].clip(lower=1)))
    excess = size - size.groupby(peers).transform("median")
    deviation = excess.abs().groupby(peers).transform("median") / ndtri(0.75)
    limit = np.maximum(_CLUMP_DEVIATIONS * deviation, np.log(_SMALLEST_CLUMP))
    return (excess > limit) & (size.groupby(peers).transform("size") >= _FEWEST_PEERS)
