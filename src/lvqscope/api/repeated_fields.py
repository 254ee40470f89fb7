"""Notice frames that are counted as different fields, though their objects lie in the same places."""

from itertools import pairwise

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lvqscope.core.wording import counted, natural_key

_SAME_PLACE = 0.25
"""In object lengths."""
_FEWEST, _SHARE = 3, 0.5


def repeated_field_notes(objects: pd.DataFrame, images: pd.DataFrame) -> list[str]:
    """Both tables are as `object_tables` gives them. A few still objects are too few to prove a series."""
    accepted = objects[objects["accepted"] & (objects["moments"] == 1)]
    places, lengths = accepted[["x", "y"]].to_numpy(), accepted["length"].to_numpy()
    rows = {frame: own for frame, own in accepted.groupby("frame").indices.items() if len(own) >= _FEWEST}
    names, samples = images["image"].tolist(), images["sample"].tolist()

    def repeats(last: int, frame: int) -> bool:
        distances, _ = KDTree(places[rows[last]]).query(places[rows[frame]])
        same = int(np.sum(distances < _SAME_PLACE * lengths[rows[frame]]))
        return samples[last] == samples[frame] and same >= max(_FEWEST, _SHARE * len(distances))

    ordered = sorted(rows, key=lambda frame: (natural_key(names[frame]), frame))
    if not (repeated := [frame for last, frame in pairwise(ordered) if repeats(last, frame)]):
        return []
    return [
        f"In {counted(len(repeated), 'frame')}, such as {names[repeated[0]]}, most objects lie where they "
        "did in the frame before, and are counted again. If that is one field, set `stacks` to focus or "
        "time. If not, they may be dirt on the camera."
    ]
