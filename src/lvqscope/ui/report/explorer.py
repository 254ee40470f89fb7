"""The data behind the report's search for single predictions, kept within a size."""

from typing import Any

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.ui.report.page import embedded
from lvqscope.workfiles.objects import StoredObjects

_COLUMNS = ["object_id", "sample", "label", "predicted", "confidence", "far"]
_COLUMNS += ["prototype", "distance", "rival_prototype", "rival_distance"]
_MOST_OF_A_KIND = 200
_MOST_PICTURES = 8_000


def explorer_data(
    store: StoredObjects, predictions: pd.DataFrame, suspects: Array, budget: int
) -> dict[str, Any]:
    """As many objects as fit in about `budget` bytes: doubtful ones first, then a random draw."""
    doubtful = [
        suspects,
        np.flatnonzero(predictions["far"]),
        np.argsort(predictions["confidence"].to_numpy(), kind="stable"),
    ]
    shuffled = np.random.default_rng(0).permutation(len(predictions))
    order = pd.unique(np.concatenate([*(rows[:_MOST_OF_A_KIND] for rows in doubtful), shuffled]).astype(int))

    table = predictions.assign(object_id=store.objects["object_id"])[_COLUMNS]
    row_bytes = (
        len(table.iloc[shuffled[:100]].to_json(orient="values")) / min(len(table), 100) if len(table) else 1
    )
    order = order[: int(budget * 0.4 / row_bytes)]
    pictures = [embedded(picture) if picture else "" for picture in store.thumbnails(order[:_MOST_PICTURES])]
    fitting = np.cumsum([len(picture) for picture in pictures]) <= budget - row_bytes * len(order)
    return {
        "columns": _COLUMNS,
        "rows": table.iloc[order].to_numpy().tolist(),
        "pictures": pictures[: fitting.sum()],
        "suspects": np.flatnonzero(np.isin(order, suspects)).tolist(),
    }
