"""How many marked objects are both found and rightly named, and what is counted beside them."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.names import ALL_CLASSES, NOT_AN_OBJECT
from lvqscope.evaluation.detection import Tally

OUTCOME_COLUMNS: Mapping[str, type] = {
    "image": object,
    "page": int,
    "is_mark": bool,
    "detected": int,
    "carrier": int,
    "scored": bool,
}
"""A row is a mark, or an extra: a detection without one. `detected` is the number in the frame of the
detection, and `carrier` that of the object that bears the mark's label; either may be −1. A frame is not
`scored` if its detector has seen its marks."""


def rows_of(objects: pd.DataFrame, outcomes: pd.DataFrame, column: str) -> Array:
    """The row in `objects` of each outcome's `detected` or `carrier`, or −1."""
    places = pd.MultiIndex.from_frame(objects[["image", "page", "number"]])
    return places.get_indexer(pd.MultiIndex.from_frame(outcomes[["image", "page", column]]))


def detection_scores(
    outcomes: pd.DataFrame, objects: pd.DataFrame, detector: str, others: Mapping[str, Sequence[int]]
) -> pd.DataFrame:
    """detection.csv. `objects` are the accepted ones, with their `label` and their held-out `predicted`.

    `others` has the hits, misses and extras of the detectors that were not chosen.
    """
    outcomes = outcomes[outcomes["scored"]]
    marks, found = outcomes["is_mark"].to_numpy(), outcomes["detected"].to_numpy() >= 0
    # An object that marks have replaced has no answer, so a clump never counts as rightly named.
    labels = np.append(objects["label"].to_numpy(object), "")[rows_of(objects, outcomes, "carrier")]
    answers = np.append(objects["predicted"].to_numpy(object), "")[rows_of(objects, outcomes, "detected")]
    classed = marks & (labels != "")

    def row(name: str, own: Array, named: Array) -> dict[str, object]:
        """`own` picks the class's marks, and `named` the detections that were counted as it."""
        hits, extras = (own & found).sum(), (named & ~marks).sum()
        precision, recall = _share((named & marks).sum(), named.sum()), _share(hits, own.sum())
        return {
            "detector": detector,
            "class": name,
            "n": own.sum(),
            "precision": precision,
            "recall": recall,
            "f1": _share(2 * precision * recall, precision + recall) if hits else 0.0,
            "end_to_end": _share((own & classed & (answers == labels)).sum(), (own & classed).sum()),
            "extras": extras,
            "extras_counted": (named & ~marks & (answers != NOT_AN_OBJECT)).sum(),
        }

    classes = sorted({*labels[classed], *answers[~marks]} - {"", NOT_AN_OBJECT})
    rows = [row(ALL_CLASSES, marks, found), *(row(c, marks & (labels == c), answers == c) for c in classes)]
    for name, counts in others.items():
        tally = Tally(*counts)
        scores = {
            "precision": tally.precision,
            "recall": tally.recall,
            "f1": tally.f1,
            "extras": tally.extras,
        }
        rows.append({"detector": name, "class": ALL_CLASSES, "n": tally.hits + tally.misses, **scores})
    table = pd.DataFrame(rows).astype({"extras_counted": "Int64"})
    return table if len(outcomes) else table.iloc[:0]


def _share(part: float, whole: float) -> float:
    return part / whole if whole else np.nan
