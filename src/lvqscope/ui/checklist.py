"""From a data set's results to the objects that a user is asked to label for the check of one sample."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.api.check_plans import current_plan
from lvqscope.api.checking import plan_check
from lvqscope.core.errors import InputError
from lvqscope.core.wording import listed
from lvqscope.workfiles.checks import read_checks, write_checks


@dataclass(frozen=True)
class Check:
    sample: str
    within: float
    """The ± that the shares should reach, as a share."""


def require_sample(name: str, objects: pd.DataFrame) -> None:
    if not (objects["sample"] == name).any():
        names = objects["sample"].unique().tolist()
        raise InputError(f"No sample called {name} has objects. The samples are {listed(names, 12)}.")


def draw_checklist(
    objects: pd.DataFrame,
    file: Path,
    check: Check,
    not_counted: Collection[str],
    seed: int,
    most: int | None = None,
) -> pd.Series:
    """Start the check, or extend it if its labels show the need. `file` keeps the plan.

    `objects` are as predictions.csv. Returns the `object_id` of those that are still to be labelled, in
    random order. `most` is as for `plan_check`.
    """
    require_sample(check.sample, objects)
    objects = objects[objects["sample"] == check.sample]
    plans = read_checks(file) if file.exists() else None
    plan = None if plans is None else current_plan(plans[plans["sample"] == check.sample], objects)
    if plan is None:
        plan = objects

    while True:
        plan = plan_check(plan, check.within, not_counted=not_counted, seed=seed, most=most)
        # A drawn object may have been labelled since the check began, which answers it.
        answered = plan["ask"] & (plan["label"] != objects["label"])
        plan["label"] = plan["label"].mask(answered, objects["label"])
        waiting = plan.loc[plan["ask"] & (plan["label"] == ""), "object_id"]
        if len(waiting) or not answered.any():
            break
    write_checks(file, plan if plans is None else pd.concat([plans[plans["sample"] != check.sample], plan]))
    return waiting.sample(frac=1, random_state=np.random.default_rng(seed))
