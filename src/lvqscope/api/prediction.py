"""The second stage of prediction: each sample's context, the final answers, and each sample's fractions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lvqscope.api.model import Trained
from lvqscope.core.arrays import Array, dense, places_in
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.evaluation.wrong_labels import likely_wrong
from lvqscope.io.csv_out import map_text
from lvqscope.io.spelling import folded
from lvqscope.quantify.fractions import estimate_fractions
from lvqscope.quantify.unfamiliar import unfamiliar_samples

EvidenceReader = Callable[[str, bool], Array]
"""Gives a field of `Evidence` for all objects: the held-out one if told so, or else the final model's."""


@dataclass(frozen=True)
class Predictions:
    objects: pd.DataFrame
    """As predictions.csv, without `object_id`."""
    samples: pd.DataFrame
    """As samples.csv."""
    suspects: Array
    """The rows of `objects` whose labels are likely wrong."""


def predict(
    objects: pd.DataFrame,
    all_samples: Iterable[str],
    evidence: EvidenceReader,
    final: Trained,
    fold_models: Iterable[tuple[int, Trained]],
) -> Predictions:
    """A labelled object is predicted by the model without its fold, any other by the `final` model.

    `objects` has each one's `sample`, `label` and `fold`. A sample without objects keeps its rows.
    """
    classes = final.classifier.classes
    labels, folds = _spelt_as(classes, objects["label"]), objects["fold"].to_numpy()
    names = pd.Index(sorted({*objects["sample"].unique(), *all_samples}))
    samples = names.get_indexer(objects["sample"])
    sizes = np.bincount(samples, minlength=len(names))
    tested = (labels != "").to_numpy() & (folds >= 0)

    def unseen(field: str) -> Array:
        values = evidence(field, False)
        values[tested] = evidence(field, True)[tested]
        return values

    shares = np.full((3, len(names), len(classes)), np.nan)
    probabilities, shares[:, sizes > 0] = _second_stage(final, unseen("probabilities"), samples, classes)
    first = evidence("probabilities", True)
    for fold, trained in fold_models:
        rows = np.flatnonzero(folds == fold)
        second, fold_shares = _second_stage(trained, first[rows], samples[rows], classes)
        probabilities[rows[tested[rows]]] = second[tested[rows]]
        # A sample that this fold tests in whole is also corrected by errors that were estimated without it.
        present = np.unique(samples[rows])
        whole = np.bincount(samples[rows], tested[rows])[present] == sizes[present]
        shares[:, present[whole]] = fold_shares[:, whole]

    far = unseen("far")
    unfamiliar = np.zeros(len(names), dtype=bool)
    unfamiliar[sizes > 0] = unfamiliar_samples(unseen("novelty"), far, dense(samples))
    answers, codes = probabilities.argmax(axis=1), places_in(classes, labels.tolist())
    per_object = objects[["sample"]].assign(
        label=labels,
        **answer_columns(probabilities, classes),
        far=far,
        **_explanations(unseen("distances"), evidence("prototypes", False), answers),
    )
    per_sample = {
        "sample": np.repeat(names, len(classes)),
        "class": np.tile(classes, len(names)),
        "count": np.bincount(samples * len(classes) + answers, minlength=shares[0].size),
        **dict(zip(("fraction", "low", "high"), shares.reshape(3, -1).round(6), strict=True)),
        "unfamiliar": np.repeat(unfamiliar, len(classes)),
        "labelled": np.bincount((samples * len(classes) + codes)[codes >= 0], minlength=shares[0].size),
    }
    return Predictions(per_object, pd.DataFrame(per_sample), likely_wrong(probabilities, codes))


def answer_columns(probabilities: Array, classes: Array) -> dict[str, Array]:
    return {
        "predicted": classes.astype(object)[probabilities.argmax(axis=1)],
        "confidence": probabilities.max(axis=1).astype(float).round(4),
    }


def _spelt_as(classes: Array, labels: pd.Series) -> pd.Series:
    spellings = {folded(name): name for name in classes.tolist() if folded(name)}
    return map_text(labels, lambda label: spellings.get(folded(label), label))


def _second_stage(trained: Trained, first: Array, samples: Array, classes: Array) -> tuple[Array, Array]:
    """Final probabilities, and fraction, low and high of the samples that occur, for all of `classes`."""
    classifier, errors = trained
    known, samples = places_in(classes, classifier.classes), dense(samples)
    probabilities = np.zeros_like(first)
    first = first[:, known]
    probabilities[:, known] = classifier.apply_context(first, samples)
    with_context = probabilities[:, known].argmax(axis=1) if classifier.uses_context else None

    shares = np.zeros((3, samples.max(initial=-1) + 1, len(classes)))
    shares[2] = 1  # a class that this model never saw may have any share
    shares[:, :, known] = estimate_fractions(
        first, samples, errors, classifier.classes != NOT_AN_OBJECT, with_context
    )
    shares[:, :, classes == NOT_AN_OBJECT] = np.nan
    return probabilities, shares


def _explanations(distances: Array, prototypes: Array, answers: Array) -> dict[str, Array]:
    """The nearest prototype of the predicted class, and of any other.

    Distances are those of the model that answered. Numbers, from 1, are the final model's, which users see.
    """
    own = np.arange(len(answers)), answers
    columns = {"prototype": prototypes[own] + 1, "distance": distances[own].astype(float).round(3)}
    distances[own] = np.inf
    rival = own[0], distances.argmin(axis=1)
    return columns | {
        "rival_prototype": prototypes[rival] + 1,
        "rival_distance": distances[rival].astype(float).round(3),
    }
