"""Pick the objects to label so that a sample's shares no longer depend on the model. See docs/checking.md."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from lvqscope.api.counted_classes import counted_classes
from lvqscope.core.arrays import Array, places_in
from lvqscope.core.errors import InputError
from lvqscope.core.names import UNKNOWN_CLASS
from lvqscope.quantify.checking import Strata
from lvqscope.quantify.class_counts import ClassCounts, whole_objects
from lvqscope.quantify.clustering import design_effects
from lvqscope.quantify.fractions import fractions_of

_ENOUGH_ANSWERED = 0.5  # of the drawn objects; they are asked in random order, so a part is a fair draw too
_RARELY_DRAWN = 0.1  # of the objects: that these had a smaller chance than others is not evened out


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
    classes = _classes(plan)
    strata = _strata(plan, classes)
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
    classes = _classes(plan)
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


def current_plan(stored: pd.DataFrame, objects: pd.DataFrame) -> pd.DataFrame | None:
    """A sample's `stored` plan with today's labels, indexed like its `objects`. Both have `object_id`.

    It keeps the answers by which the objects were drawn, whatever the model has learned since. None if the
    objects have changed, apart from those that labels have brought in.

    A label counts if its object was drawn, or was `known` before the draw. The drawn objects stand for all
    others, so a mistake that is corrected among those would be corrected twice.
    """
    rows = pd.Index(stored["object_id"]).get_indexer(objects["object_id"])
    is_new = rows < 0
    if stored.empty or (~is_new).sum() < len(stored) or (objects["label"][is_new] == "").any():
        return None
    then = stored.iloc[rows].set_axis(objects.index)
    known = then["known"] | is_new
    return objects.assign(
        label=objects["label"].where(known | then["ask"], ""),
        known=known,
        predicted=then["predicted"].mask(is_new, objects["label"]),
        confidence=then["confidence"],
        ask=then["ask"] & ~is_new,
    )


def checked_counts(plan: pd.DataFrame, classes: Array) -> ClassCounts | None:
    """None until enough of the drawn objects have a label, or if the plan names other classes."""
    if not plan["predicted"].isin(classes).all():
        return None
    is_open = plan["label"] == ""
    if is_open.any() and not (~is_open[plan["ask"]]).mean() >= _ENOUGH_ANSWERED:
        return None
    return _strata(plan, classes).counts()


def valid_plans(checks: pd.DataFrame, objects: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By sample, the `current_plan` of each of the stored `checks` that still holds."""
    members = objects.groupby("sample").indices
    plans = {
        name: current_plan(stored, objects.iloc[members[name]])
        for name, stored in checks.groupby("sample")
        if name in members
    }
    return {name: plan for name, plan in plans.items() if plan is not None}


def random_part(plan: pd.DataFrame) -> pd.Index:
    """As many of a plan's labelled objects as make a plain random draw of the sample, which tests a model.

    A check favours doubtful objects, so each label is kept in inverse proportion to its chance.
    """
    chances = _strata(plan, _classes(plan)).chances()
    kept = np.random.default_rng(0).random(len(plan)) * chances < np.quantile(chances, _RARELY_DRAWN)
    return plan.index[kept & (plan["label"] != "")]


def _as_plan(objects: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Without rejected objects, which have no answer."""
    if missing := [name for name in columns if name not in objects]:
        raise InputError(f"The objects lack the column `{missing[0]}`.")
    plan = objects.dropna(subset="predicted")
    if plan.empty:
        raise InputError("There are no objects to check.")
    return plan.assign(label=plan["label"].astype(object).fillna("") if "label" in plan else "")


def _classes(plan: pd.DataFrame) -> Array:
    """With one for whatever else the objects may be, if the model and the labels name a single class."""
    names = sorted({*plan["predicted"], *plan["label"]} - {""})
    return np.array(names if len(names) > 1 or UNKNOWN_CLASS in names else [*names, UNKNOWN_CLASS])


def _strata(plan: pd.DataFrame, classes: Array) -> Strata:
    predicted, labels = (places_in(classes, plan[column].tolist()) for column in ("predicted", "label"))
    doubt = 1 - plan["confidence"].to_numpy(float)
    return Strata.of(predicted, doubt, labels, plan["ask"].to_numpy(bool), len(classes))
