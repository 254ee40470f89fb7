"""The second stage of prediction: each sample's context, the final answers, and each sample's fractions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lvqscope.api.model import Trained
from lvqscope.api.sample_shares import Counting, sample_shares
from lvqscope.core.arrays import Array, dense, places_in
from lvqscope.evaluation.wrong_labels import likely_wrong
from lvqscope.io.csv_out import map_text
from lvqscope.io.spelling import folded
from lvqscope.models.interface import Classifier
from lvqscope.quantify.sample_counts import Answers
from lvqscope.quantify.tracks import along_tracks, pooled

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
    fold_models: Iterable[tuple[int, Classifier]],
    counting: Counting | None = None,
) -> Predictions:
    """A labelled object is predicted by the model without its fold, any other by the `final` model.

    `objects` has each one's `sample`, `frame`, `label`, `fold`, `cell`, `moment` and `moments`. In the
    samples' fractions, a labelled object counts by its label. A sample without objects keeps its rows.
    """
    classes = final.classifier.classes
    own_labels, cells = _spelt_as(classes, objects["label"]), objects["cell"].to_numpy()
    labels, folds = along_tracks(own_labels, cells), objects["fold"].to_numpy()
    names = pd.Index(sorted({*objects["sample"].unique(), *all_samples}))
    samples = names.get_indexer(objects["sample"])
    taught = (labels != "").to_numpy() & (folds >= 0)

    def unseen(field: str) -> Array:
        values = evidence(field, False)
        values[taught] = evidence(field, True)[taught]
        return values

    held_out_novelty = evidence("novelty", True)
    novelty = np.where(taught, held_out_novelty, evidence("novelty", False))
    first = pooled(unseen("probabilities"), novelty, cells)
    probabilities = _second_stage(final.classifier, first, samples, classes)
    held_out = pooled(evidence("probabilities", True), held_out_novelty, cells)
    for fold, classifier in fold_models:
        rows = np.flatnonzero(folds == fold)
        second = _second_stage(classifier, held_out[rows], samples[rows], classes)
        probabilities[rows[taught[rows]]] = second[taught[rows]]
    del held_out

    codes, far = probabilities.argmax(axis=1), unseen("far")
    per_object = objects[["sample"]].assign(
        label=labels,
        **answer_columns(probabilities, classes),
        far=far,
        **_explanations(unseen("distances"), evidence("prototypes", False), codes),
    )
    answers = Answers(first, codes if final.classifier.uses_context else None, novelty, far)
    described = objects.assign(
        label=labels, own_label=own_labels, predicted=per_object["predicted"], taught=taught
    )
    per_sample = sample_shares(described, names, answers, final, counting or Counting())
    return Predictions(
        per_object, per_sample, likely_wrong(probabilities, places_in(classes, own_labels.tolist()))
    )


def answer_columns(probabilities: Array, classes: Array) -> dict[str, Array]:
    return {
        "predicted": classes.astype(object)[probabilities.argmax(axis=1)],
        "confidence": probabilities.max(axis=1).astype(float).round(4),
    }


def _spelt_as(classes: Array, labels: pd.Series) -> pd.Series:
    spellings = {folded(name): name for name in classes.tolist() if folded(name)}
    return map_text(labels, lambda label: spellings.get(folded(label), label))


def _second_stage(classifier: Classifier, first: Array, samples: Array, classes: Array) -> Array:
    """Final probabilities for all of `classes`, of which a fold's classifier may lack some."""
    known, probabilities = places_in(classes, classifier.classes), np.zeros_like(first)
    probabilities[:, known] = classifier.apply_context(first[:, known], dense(samples))
    return probabilities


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
