"""The data behind the report's search for single predictions, kept within a size."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.api.model import Model
from lvqscope.api.prediction import Predictions
from lvqscope.core.arrays import Array
from lvqscope.ui.report.reasons import HeldOut, reasons_data
from lvqscope.ui.report.sprites import sprites_within
from lvqscope.workfiles.objects import StoredObjects

_COLUMNS = ["object_id", "sample", "label", "predicted", "confidence", "far"]
_COLUMNS += ["prototype", "distance", "rival_prototype", "rival_distance", "moments"]
_MOST_OF_A_KIND = 200
_MOST_OBJECTS = 10_000
_MOST_REASONS = 3_000
_REASON_SHARE = 0.2


def explorer_data(
    store: StoredObjects, predictions: Predictions, model: Model, held_out: HeldOut | None, budget: float
) -> dict[str, Any]:
    """As many objects as fit in about `budget` bytes, each with its picture. Doubtful ones come first."""
    answers = predictions.objects
    doubtful = [
        predictions.suspects,
        np.flatnonzero(answers["far"]),
        np.argsort(answers["confidence"].to_numpy(), kind="stable"),
    ]
    shuffled = np.random.default_rng(0).permutation(len(answers))[:_MOST_OBJECTS]
    order = pd.unique(np.concatenate([*(rows[:_MOST_OF_A_KIND] for rows in doubtful), shuffled]).astype(int))
    order = order[:_MOST_OBJECTS]

    table = answers.iloc[order].assign(**store.objects.iloc[order][["object_id", "moments"]].to_dict("list"))
    rows = table[_COLUMNS].to_numpy().tolist()
    row_bytes = len(json.dumps(rows)) / len(rows) if rows else 1
    reasons_for = partial(reasons_data, store, answers, model=model, held_out=held_out)
    reasons = _reasons_within(budget * _REASON_SHARE, reasons_for, order)
    room, thumbnails = budget - len(json.dumps(reasons)), store.thumbnails(order)
    sprites = sprites_within(thumbnails, room, row_bytes) if any(thumbnails) else None
    count = sprites["count"] if sprites else int(room / row_bytes)
    return reasons | {
        "columns": _COLUMNS,
        "rows": rows[:count],
        "sprites": sprites,
        "suspects": np.flatnonzero(np.isin(order, predictions.suspects)).tolist(),
    }


def _reasons_within(
    budget: float, reasons_for: Callable[[Array], dict[str, Any]], order: Array
) -> dict[str, Any]:
    count = min(len(order), _MOST_REASONS)
    while len(json.dumps(reasons := reasons_for(order[:count]))) > budget and count:
        count //= 2
    return reasons
