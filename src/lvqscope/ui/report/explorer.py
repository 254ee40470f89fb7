"""The data behind the report's search for single predictions, kept within a size."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.api.model import Model
from lvqscope.core.arrays import Array
from lvqscope.ui.report.page import embedded
from lvqscope.ui.report.reasons import HeldOut, reasons_data
from lvqscope.workfiles.objects import StoredObjects

_COLUMNS = ["object_id", "sample", "label", "predicted", "confidence", "far"]
_COLUMNS += ["prototype", "distance", "rival_prototype", "rival_distance"]
_MOST_OF_A_KIND = 200
_MOST_PICTURES = 8_000
_MOST_REASONS = 3_000
_ROW_SHARE, _REASON_SHARE = 0.35, 0.3


def explorer_data(
    store: StoredObjects,
    predictions: pd.DataFrame,
    suspects: Array,
    model: Model,
    held_out: HeldOut | None,
    budget: int,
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
    order = order[: int(budget * _ROW_SHARE / row_bytes)]
    reasons = _reasons_within(
        budget * _REASON_SHARE,
        partial(reasons_data, store, predictions, model=model, held_out=held_out),
        order,
    )
    room = budget - row_bytes * len(order) - len(json.dumps(reasons))
    pictures = [embedded(picture) if picture else "" for picture in store.thumbnails(order[:_MOST_PICTURES])]
    fitting = np.cumsum([len(picture) for picture in pictures]) <= room
    return reasons | {
        "columns": _COLUMNS,
        "rows": table.iloc[order].to_numpy().tolist(),
        "pictures": pictures[: fitting.sum()],
        "suspects": np.flatnonzero(np.isin(order, suspects)).tolist(),
    }


def _reasons_within(
    budget: float, reasons_for: Callable[[Array], dict[str, Any]], order: Array
) -> dict[str, Any]:
    count = min(len(order), _MOST_REASONS)
    while len(json.dumps(reasons := reasons_for(order[:count]))) > budget and count:
        count //= 2
    return reasons
