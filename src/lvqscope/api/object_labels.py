"""Give each accepted object its label, from its folder, its table row, a position, or the lack of a mark."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lvqscope.core.names import CUT, NOT_AN_OBJECT, Marked
from lvqscope.evaluation.end_to_end import rows_of
from lvqscope.evaluation.matching import match_labels
from lvqscope.io.labels import read_labels
from lvqscope.io.marks import class_names
from lvqscope.io.spelling import respellings

_PROBLEM_COLUMNS = ["source", "image", "x", "y", "label", "problem"]


def read_positions(
    folder: Path, labels: Path | None, page_labels: Path | None, keep: Sequence[str], marked: Marked | None
) -> pd.DataFrame | None:
    """The user's own labels and the page's in one table, as `read_labels` gives it. None without either."""
    own = [read_labels(labels, folder, keep, marked)] if labels else []
    tables = own + ([read_labels(page_labels, folder, keep)] if page_labels else [])
    return pd.concat(tables, ignore_index=True) if tables else None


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
    if outcomes is not None and len(outcomes):
        extras = rows_of(objects, outcomes[~outcomes["is_mark"]], "detected")
        labels.loc[extras[extras >= 0], "label"] = NOT_AN_OBJECT
    if positions is not None:
        marked, others = (class_names(positions[positions["in_full"] == full]) for full in (True, False))
        matched, problems = match_labels(
            found, without_sole_class(positions) if len(others) > 1 and not marked & others else positions
        )
        matched = matched[found["accepted"]].reset_index(drop=True)
        labels = labels.mask(matched["label"] != "", matched)
    if outcomes is not None and len(outcomes):
        labels.loc[_brought_in_at_the_border(objects, outcomes) & (labels["chosen"] == ""), "chosen"] = CUT
    return labels.replace({"label": respellings(labels["label"])}), problems


def _brought_in_at_the_border(objects: pd.DataFrame, outcomes: pd.DataFrame) -> pd.Series:
    """Detection rejects such objects in new frames, so they neither train nor test the model."""
    inner = objects.index.isin(rows_of(objects, outcomes, "carrier"))
    return objects["amended"] & objects["image"].isin(outcomes["image"].unique()) & ~inner
