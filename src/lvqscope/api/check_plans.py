"""A check's plan once it is drawn: whether it still holds, and what its labels say."""

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array, places_in
from lvqscope.core.names import UNKNOWN_CLASS
from lvqscope.quantify.checking import Strata
from lvqscope.quantify.class_counts import ClassCounts

_ENOUGH_ANSWERED = 0.5  # of the drawn objects; they are asked in random order, so a part is a fair draw too
_RARELY_DRAWN = 0.1  # of the objects: that these had a smaller chance than others is not evened out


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
    return strata_of(plan, classes).counts()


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
    chances = strata_of(plan, classes_of(plan)).chances()
    kept = np.random.default_rng(0).random(len(plan)) * chances < np.quantile(chances, _RARELY_DRAWN)
    return plan.index[kept & (plan["label"] != "")]


def classes_of(plan: pd.DataFrame) -> Array:
    """With one for whatever else the objects may be, if the model and the labels name a single class."""
    names = sorted({*plan["predicted"], *plan["label"]} - {""})
    return np.array(names if len(names) > 1 or UNKNOWN_CLASS in names else [*names, UNKNOWN_CLASS])


def strata_of(plan: pd.DataFrame, classes: Array) -> Strata:
    predicted, labels = (places_in(classes, plan[column].tolist()) for column in ("predicted", "label"))
    doubt = 1 - plan["confidence"].to_numpy(float)
    return Strata.of(predicted, doubt, labels, plan["ask"].to_numpy(bool), len(classes))
