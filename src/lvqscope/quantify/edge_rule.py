"""Count the objects that a frame's border cuts, which cannot be classified."""

import pandas as pd

from lvqscope.detectors.rejection import AT_BORDER, SPLIT_BY_MARKS


def edge_weights(found: pd.DataFrame) -> pd.Series:
    """How many objects each accepted one stands for: itself, and its part of the cut ones of its sample.

    A cut object counts by how much of it lies in the frame, so that two halves make one. The area of all
    pieces is shared among the uncut objects, rejected debris included, by how much of that area their like
    would leave: an object is cut in proportion to its length.

    `found` has the `sample`, `reason`, `length` and `area` of all objects, accepted or not.
    """
    samples, cut = found["sample"], found["reason"] == AT_BORDER
    areas = found["area"].where(~cut & (found["reason"] != SPLIT_BY_MARKS), 0)
    # A shadow along the border is one piece, however large.
    pieces = found["area"].clip(upper=areas.groupby(samples).transform("max")).where(cut, 0)
    cut_area, exposure = (
        part.groupby(samples).transform("sum") for part in (pieces, areas * found["length"])
    )
    return (1 + found["length"] * cut_area / exposure)[found["reason"] == ""]
