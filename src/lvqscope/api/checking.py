"""Pick the objects to label so that a sample's shares no longer depend on the model. See docs/checking.md."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from lvqscope.api.check_plans import checked_counts, classes_of, strata_of
from lvqscope.api.counted_classes import counted_classes
from lvqscope.core.arrays import places_in
from lvqscope.core.errors import InputError
from lvqscope.quantify.class_counts import whole_objects
from lvqscope.quantify.clustering import design_effects
from lvqscope.quantify.fractions import fractions_of


def plan_check(
    objects: pd.DataFrame,
    within: float = 0.03,
    *,
    not_counted: Collection[str] = (),
    seed: int = 0,
    most: int | None = None,
) -> pd.DataFrame:
    """One sample's `objects`, with `ask` true for those to label, for intervals of about ± `within`.

    They need `predicted` and `confidence`, and may have a `label`. Given the plan again with its labels, this
    asks for more if the model has proved worse than it claimed. With `most`, it asks for at most that many
    more at a time, and for fewer in all if the model proves better.

    >>> plan = plan_check(model.analyse("frame.png"))  # doctest: +SKIP
    >>> plan.loc[plan["ask"], "label"] = my_labels  # doctest: +SKIP
    >>> checked_shares(plan)  # doctest: +SKIP
    """
    if not 0 < within < 0.5:
        raise InputError(f"`within` is a share between 0 and 0.5, such as 0.03 for ±3 points, not {within}.")
    plan = _as_plan(objects, ["predicted", "confidence"])
    plan = plan.assign(ask=plan.get("ask", False), known=plan.get("known", plan["label"] != ""))
    classes = classes_of(plan)
    strata = strata_of(plan, classes)
    needed = strata.allocation(within, counted_classes(classes, not_counted))

    ask, is_open = plan["ask"].to_numpy(bool, copy=True), (plan["label"] == "").to_numpy()
    rng = np.random.default_rng([seed, ask.sum()])
    lacking = np.maximum(needed - np.bincount(strata.members[ask], minlength=len(needed)), 0)
    if most and lacking.sum() > most:
        lacking = whole_objects(lacking * most / lacking.sum()).astype(int)
    for stratum, count in enumerate(lacking):
        ask[rng.permutation(np.flatnonzero((strata.members == stratum) & is_open & ~ask))[:count]] = True
    return plan.assign(ask=ask)


def checked_shares(plan: pd.DataFrame, not_counted: Collection[str] = ()) -> pd.DataFrame:
    """By class, the `fraction` and the intervals of samples.csv, from a plan whose `label` is filled in."""
    plan = _as_plan(plan, ["predicted", "confidence", "ask"])
    classes = classes_of(plan)
    if (counts := checked_counts(plan, classes)) is None:
        raise InputError("Give a `label` to the objects for which `ask` is true.")
    counted = counted_classes(classes, not_counted)
    named = plan["label"].where(plan["label"] != "", plan["predicted"])
    frames = (
        plan.groupby(["image", "page"]).ngroup() if {"image", "page"} <= set(plan) else np.arange(len(plan))
    )
    clustering = design_effects(np.asarray(frames), places_in(classes, named.tolist()), counted)
    fractions = fractions_of(counts, counted, clustering=clustering)
    return pd.DataFrame(fractions._asdict(), index=pd.Index(classes, name="class"))


def _as_plan(objects: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Without rejected objects, which have no answer."""
    if missing := [name for name in columns if name not in objects]:
        raise InputError(f"The objects lack the column `{missing[0]}`.")
    plan = objects.dropna(subset="predicted")
    if plan.empty:
        raise InputError("There are no objects to check.")
    return plan.assign(label=plan["label"].astype(object).fillna("") if "label" in plan else "")
