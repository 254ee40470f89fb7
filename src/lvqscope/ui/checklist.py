"""From a data set's results to the objects that a user is asked to label for the check of one sample."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.api.checking import current_plan, plan_check
from lvqscope.core.errors import InputError
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.core.wording import listed
from lvqscope.workfiles.checks import read_checks, write_checks
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.places import OBJECT_INDEX, PREDICTIONS
from lvqscope.workfiles.predictions import read_predictions


@dataclass(frozen=True)
class Checklist:
    object_ids: pd.Series
    """Of the objects that are still to be labelled, by their row and in random order."""
    classes: list[str]


def draw_checklist(
    results: Path,
    file: Path,
    sample: str,
    within: float,
    may_trust: bool,
    not_counted: Collection[str],
    seed: int,
) -> Checklist:
    """Start the sample's check, or extend it if its labels show the need. `file` keeps the plan."""
    if not (results / PREDICTIONS).exists():
        raise InputError("There is no model to check yet. Label some objects first, or give a `model`.")
    predictions = read_predictions(results / PREDICTIONS)
    objects = StoredObjects(results / OBJECT_INDEX).objects[["object_id"]].join(predictions.objects)
    samples, objects = predictions.samples, objects[objects["sample"] == sample]
    if objects.empty:
        names = predictions.objects["sample"].unique().tolist()
        raise InputError(f"No sample called {sample} has objects. The samples are {listed(names, 12)}.")

    plans = read_checks(file) if file.exists() else None
    earlier = None if plans is None else current_plan(plans[plans["sample"] == sample], objects)
    if earlier is None:
        trusted = may_trust and not samples.loc[samples["sample"] == sample, "unfamiliar"].any()
    else:
        trusted, objects = may_trust and earlier["trusted"].all(), earlier
    plan = plan_check(objects, within, trusted=trusted, not_counted=not_counted, seed=seed)
    write_checks(file, plan if plans is None else pd.concat([plans[plans["sample"] != sample], plan]))
    waiting = plan.loc[plan["ask"] & (plan["label"] == ""), "object_id"]
    classes = [name for name in samples["class"].unique() if name not in (NOT_AN_OBJECT, UNKNOWN_CLASS)]
    return Checklist(waiting.sample(frac=1, random_state=np.random.default_rng(seed)), classes)
