"""The table of results per sample, from the labels and the model's answers. See docs/fractions.md."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from lvqscope.api.model import Trained
from lvqscope.core.arrays import Array, places_in
from lvqscope.core.errors import InputError
from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS, Basis
from lvqscope.core.wording import listed
from lvqscope.io.spelling import folded
from lvqscope.quantify.fractions import Fractions, fractions_of
from lvqscope.quantify.sample_counts import Answers, count_sample
from lvqscope.quantify.unfamiliar import is_unfamiliar

_COLUMNS = [
    *("sample", "class", "count", "fraction", "low", "high", "unfamiliar", "labelled"),
    *("whole_low", "whole_high", "estimate", "basis"),
]
_FEW_UNLABELLED = 0.1  # whatever these objects are, the labels give a usable share


def sample_shares(
    objects: pd.DataFrame,
    names: pd.Index,
    answers: Answers,
    trained: Trained,
    not_counted: Collection[str] = (),
) -> pd.DataFrame:
    """As samples.csv: a row for each of the samples in `names` and each class.

    `objects` has each one's `sample`, `label` and `predicted`, and whether it `taught` the model.
    """
    classes = _classes(trained.classifier.classes, objects["label"])
    counted = _counted(classes, not_counted)
    labels, predicted = (places_in(classes, objects[column].tolist()) for column in ("label", "predicted"))
    taught, members = objects["taught"].to_numpy(), objects.groupby("sample").indices

    def columns(rows: Array) -> dict[str, Array]:
        unlabelled, new = rows[labels[rows] < 0], rows[~taught[rows]]
        labelled = np.bincount(labels[rows] + 1, minlength=len(classes) + 1)[1:]
        counts = count_sample(answers[unlabelled], labelled.astype(float), trained.errors, classes)
        unfamiliar = is_unfamiliar(answers.novelty[new], answers.far[new])
        basis: Basis = "model" if len(unlabelled) else "labels"
        if unfamiliar and len(unlabelled) > _FEW_UNLABELLED * len(rows):
            basis = "guess"
        return {
            "class": classes,
            "count": np.bincount(predicted[rows], minlength=len(classes)),
            **fractions_of(counts, counted, trusted=not unfamiliar)._asdict(),
            "unfamiliar": np.full(len(classes), unfamiliar),
            "labelled": labelled,
            "estimate": counts.best,
            "basis": np.full(len(classes), basis),
        }

    samples = [columns(members.get(name, np.empty(0, int))) for name in names]
    table = pd.DataFrame({key: np.concatenate([sample[key] for sample in samples]) for key in samples[0]})
    table = table.round(dict.fromkeys(Fractions._fields, 6) | {"estimate": 1})
    return table.assign(sample=np.repeat(names, len(classes)))[_COLUMNS]


def without_guesses(samples: pd.DataFrame) -> pd.DataFrame:
    """For wherever a share stands without its interval: none for a sample that the model does not fit."""
    return samples.assign(fraction=samples["fraction"].mask(samples["basis"] == "guess"))


def _classes(of_model: Array, labels: pd.Series) -> Array:
    """The model's classes first. A label counts even if a borrowed model lacks its class."""
    only_counts = (of_model != NOT_AN_OBJECT).sum() < 2
    others = {*labels.unique(), "" if only_counts else UNKNOWN_CLASS} - {*of_model, ""}
    return np.array([*of_model, *sorted(others)])


def _counted(classes: Array, not_counted: Collection[str]) -> Array:
    spellings = [folded(name) for name in classes.tolist()]
    for name in not_counted:
        if folded(name) not in spellings:
            raise InputError(
                f"`not_counted` names {name}, but the classes are {listed(classes.tolist(), 30)}."
            )
    return ~np.isin(spellings, [*map(folded, [NOT_AN_OBJECT, *not_counted])])
