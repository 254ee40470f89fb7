"""The table of results per sample, from the labels and the model's answers. See docs/fractions.md."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lvqscope.api.check_plans import checked_counts, valid_plans
from lvqscope.api.counted_classes import counted_classes
from lvqscope.api.model import Trained
from lvqscope.core.arrays import Array, places_in
from lvqscope.core.errors import InputError
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS, Basis
from lvqscope.core.wording import listed
from lvqscope.io.spelling import folded
from lvqscope.quantify.class_counts import ClassCounts
from lvqscope.quantify.clustering import design_effects
from lvqscope.quantify.fractions import Fractions, fractions_of
from lvqscope.quantify.misses import Misses
from lvqscope.quantify.sample_counts import Answers, count_sample
from lvqscope.quantify.tracks import snapshots
from lvqscope.quantify.unfamiliar import is_unfamiliar

_COLUMNS = [
    *("sample", "class", "count", "fraction", "low", "high", "unfamiliar", "labelled"),
    *("whole_low", "whole_high", "estimate", "basis"),
]
_FEW_UNLABELLED = 0.1  # whatever these objects are, the labels give a usable share


@dataclass(frozen=True)
class Counting:
    """What bears on the shares besides the model and the labels."""

    not_counted: Collection[str] = ()
    misses: Misses | None = None
    """For these, the objects need `complete`: true in marked frames, and for what a label has brought in."""
    checks: pd.DataFrame | None = None
    """The plans of any samples. For these, the objects need `object_id`."""


def sample_shares(
    objects: pd.DataFrame, names: pd.Index, answers: Answers, trained: Trained, counting: Counting
) -> pd.DataFrame:
    """As samples.csv: a row for each of the samples in `names` and each class.

    `objects` has each one's `sample`, `frame`, `label` and `predicted`, and whether it `taught` the model.
    Of a sighting in a video, it has the `moment`, the series' `moments`, and its `own_label`, not its cell's.
    """
    classes = _classes(trained.classifier.classes, objects["label"])
    _check_names(counting.not_counted, classes)
    counted = counted_classes(classes, counting.not_counted)
    labels, predicted = (places_in(classes, objects[column].tolist()) for column in ("label", "predicted"))
    taught, members = objects["taught"].to_numpy(), objects.groupby("sample").indices
    named = np.where(labels < 0, predicted, labels)
    checked = _checked(objects.assign(label=objects["own_label"]), classes, counting.checks)

    frames, moment, moments = (objects[column].to_numpy() for column in ("frame", "moment", "moments"))

    def tally(rows: Array, codes: Array) -> Array:
        """A sighting counts by its share of its series."""
        rows = rows[codes[rows] >= 0]
        return np.bincount(codes[rows], 1 / moments[rows], len(classes)).astype(float)

    def counts_of(rows: Array) -> ClassCounts:
        labelled = np.bincount(labels[rows] + 1, minlength=len(classes) + 1)[1:].astype(float)
        return count_sample(answers[rows[labels[rows] < 0]], labelled, trained.errors, classes)

    def columns(name: str) -> dict[str, Array]:
        rows = members.get(name, np.empty(0, int))
        in_view = [rows[seen] for seen in snapshots(moment[rows], moments[rows])]
        halfway = in_view[len(in_view) // 2]
        new = halfway[~taught[halfway]]
        unfamiliar = is_unfamiliar(answers.novelty[new], answers.far[new])
        basis = _basis((labels[rows] < 0).sum() / max(len(rows), 1), name in checked, unfamiliar)
        if basis == "check":  # which draws from all sightings
            counts = checked[name].scaled(np.mean(1 / moments[rows]))
        else:
            counts = ClassCounts.averaged([*map(counts_of, in_view)])
        if counting.misses and basis != "labels":
            complete = rows[objects["complete"].to_numpy()[rows]]
            counts = counting.misses.added_to(counts, classes, tally(complete, named))
        clustering = design_effects(frames[halfway], named[halfway], counted)
        return {
            "class": classes,
            "count": tally(rows, predicted).round().astype(int),
            **fractions_of(counts, counted, basis == "check" or not unfamiliar, clustering)._asdict(),
            "unfamiliar": np.full(len(classes), unfamiliar),
            "labelled": tally(rows, labels).round().astype(int),
            "estimate": counts.best,
            "basis": np.full(len(classes), basis),
        }

    samples = [columns(name) for name in names]
    table = pd.DataFrame({key: np.concatenate([sample[key] for sample in samples]) for key in samples[0]})
    table = table.round(dict.fromkeys(Fractions._fields, 6) | {"estimate": 1})
    return table.assign(sample=np.repeat(names, len(classes)))[_COLUMNS]


def without_guesses(samples: pd.DataFrame) -> pd.DataFrame:
    """For wherever a share stands without its interval: none for a sample that the model does not fit."""
    return samples.assign(fraction=samples["fraction"].mask(samples["basis"] == "guess"))


def _basis(unlabelled_share: float, checked: bool, unfamiliar: bool) -> Basis:
    if not unlabelled_share:
        return "labels"
    if checked:
        return "check"
    return "guess" if unfamiliar and unlabelled_share > _FEW_UNLABELLED else "model"


def _checked(objects: pd.DataFrame, classes: Array, checks: pd.DataFrame | None) -> dict[str, ClassCounts]:
    """The counts of the samples whose check has been made and still holds."""
    plans = {} if checks is None else valid_plans(checks, objects)
    return {name: counts for name, plan in plans.items() if (counts := checked_counts(plan, classes))}


def _classes(of_model: Array, labels: pd.Series) -> Array:
    """The model's classes first. A label counts even if a borrowed model lacks its class."""
    only_counts = (of_model != NOT_AN_OBJECT).sum() < 2
    others = {*labels.unique(), "" if only_counts else UNKNOWN_CLASS} - {*of_model, ""}
    return np.array([*of_model, *sorted(others)])


def _check_names(not_counted: Collection[str], classes: Array) -> None:
    for name in not_counted:
        if folded(name) not in map(folded, classes.tolist()):
            known = listed(classes.tolist(), 30)
            raise InputError(f"`not_counted` names {name}, but the classes are {known}.")
