"""Give each accepted object its label, from its folder, its table row, a position, or the lack of a mark."""

import numpy as np
import pandas as pd

from lvqscope.api.check_plans import random_part, valid_plans
from lvqscope.core.names import CUT, IN_FRAME, NOT_AN_OBJECT, PROMPTED
from lvqscope.evaluation.end_to_end import rows_of
from lvqscope.evaluation.matching import locate_labels, match_labels
from lvqscope.io.marks import class_names, in_complete_frames, in_frames
from lvqscope.io.spelling import respellings

_PROBLEM_COLUMNS = ["source", "image", "x", "y", "label", "problem"]


def without_sole_class(positions: pd.DataFrame) -> pd.DataFrame:
    """Marks that are all called "sperm" say where the objects are, and not which of the page's classes."""
    marks = positions["in_full"]
    is_sole = len(class_names(positions[marks])) == 1
    return positions[~marks | (positions["label"] == NOT_AN_OBJECT)] if is_sole else positions


def object_labels(
    found: pd.DataFrame, positions: pd.DataFrame | None, outcomes: pd.DataFrame | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`label` and `chosen` for each accepted object of `found`, and the labels that could not be used.

    The extras among the `outcomes` of marked frames are `not_an_object`, unless a label says otherwise.
    """
    objects = found[found["accepted"]].reset_index(drop=True)
    labels, problems = (
        pd.DataFrame({"label": objects["label"], "chosen": ""}),
        pd.DataFrame(columns=_PROBLEM_COLUMNS),
    )
    if positions is None:
        return labels.replace({"label": respellings(labels["label"])}), problems
    is_marked = outcomes is not None and len(outcomes) > 0
    from_page = in_frames(objects, positions[in_complete_frames(positions)])
    if outcomes is not None and is_marked:
        extras = objects.index.isin(rows_of(objects, outcomes[~outcomes["is_mark"]], "detected"))
        labels.loc[extras, "label"] = NOT_AN_OBJECT
        labels.loc[extras & from_page, "chosen"] = IN_FRAME  # such a frame is no random draw
    positions = without_outdated_removals(found, positions)
    marked, others = (class_names(positions[positions["in_full"] == full]) for full in (True, False))
    matched, problems = match_labels(
        found, without_sole_class(positions) if len(others) > 1 and not marked & others else positions
    )
    matched = matched[found["accepted"]].reset_index(drop=True)
    labels = labels.mask(matched["label"] != "", matched)
    if outcomes is not None and is_marked:
        by_mark = (labels["chosen"] == "") | (from_page & (labels["chosen"] == IN_FRAME))
        labels.loc[_brought_in_at_the_border(objects, outcomes) & by_mark, "chosen"] = CUT
    return labels.replace({"label": respellings(labels["label"])}), _worth_listing(problems, positions)


def with_random_parts(labels: pd.DataFrame, objects: pd.DataFrame, checks: pd.DataFrame) -> pd.DataFrame:
    """With each check's `random_part` as `chosen` at random. A confirmed guess is still no test."""
    labels = labels.copy()
    for plan in valid_plans(checks, objects[["object_id", "sample"]].assign(label=labels["label"])).values():
        rows = random_part(plan)
        labels.loc[rows[~labels["chosen"][rows].isin(["", CUT, *PROMPTED])], "chosen"] = "random"
    return labels


def without_outdated_removals(found: pd.DataFrame, positions: pd.DataFrame) -> pd.DataFrame:
    """Under a new detector, the label of debris that was removed from a complete frame can fall on a marked
    neighbour."""
    from_page = (positions["chosen"].to_numpy() == IN_FRAME) & in_complete_frames(positions)
    is_removal = from_page & (positions["label"].to_numpy() == NOT_AN_OBJECT)
    if not is_removal.any():
        return positions
    removed = positions[is_removal]
    objects = found[found["accepted"]]
    marked = locate_labels(objects, positions[from_page & positions["in_full"]])
    return positions.drop(removed.index[np.isin(locate_labels(objects, removed), marked[marked >= 0])])


def _worth_listing(problems: pd.DataFrame, positions: pd.DataFrame) -> pd.DataFrame:
    """Debris that was pointed out on the page, and that a better detector passes over, is no problem."""
    removed = positions.loc[(positions["label"] == NOT_AN_OBJECT) & (positions["chosen"] != ""), "source"]
    gone = problems["source"].isin(removed) & problems["problem"].astype(str).str.startswith("no ")
    return problems[~gone].reset_index(drop=True)


def _brought_in_at_the_border(objects: pd.DataFrame, outcomes: pd.DataFrame) -> pd.Series:
    """Detection rejects such objects in new frames, so they neither train nor test the model."""
    inner = objects.index.isin(rows_of(objects, outcomes, "carrier"))
    return objects["amended"] & objects["image"].isin(outcomes["image"].unique()) & ~inner
