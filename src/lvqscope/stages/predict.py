"""Finish the predictions with each sample's context, and estimate each sample's class fractions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.arrays import Array, dense, places_in
from lvqscope.evaluation.error_model import ErrorModel
from lvqscope.evaluation.fractions import estimate_fractions
from lvqscope.evaluation.unfamiliar import unfamiliar_samples
from lvqscope.evaluation.wrong_labels import likely_wrong
from lvqscope.formats.archive import Archive, write_archive
from lvqscope.formats.csv_out import map_text, write_csv
from lvqscope.formats.fold_models import read_fold_models, read_folds
from lvqscope.formats.model import read_model
from lvqscope.formats.spelling import folded
from lvqscope.names import NOT_AN_OBJECT
from lvqscope.store import ObjectStore


def predict(results: Path, model_file: Path, folds_file: Path | None, fold_models: Sequence[Path]) -> None:
    """A labelled object is predicted by the model without its fold, any other by the final model."""
    store, model = ObjectStore(results), read_model(model_file)
    classes = model.classifier.classes
    with Archive(results / "work" / "labels.npz") as archive:
        labels = archive.table("labels")["label"]
    spellings = {folded(name): name for name in classes.tolist() if folded(name)}
    labels = map_text(labels, lambda label: spellings.get(folded(label), label))
    # A sample whose frames are all empty keeps its rows.
    sample_names = (
        pd.Index(store.objects["sample"].unique()).union(store.images["sample"].unique()).sort_values()
    )
    samples = sample_names.get_indexer(store.objects["sample"])
    folds = read_folds(folds_file) if folds_file else np.full(len(samples), -1)
    tested = (labels != "").to_numpy() & (folds >= 0)

    first = _evidence(store, "final/probabilities")
    probabilities = model.classifier.apply_context(first, dense(samples)).copy()
    unseen = _evidence(store, "held_out/probabilities")
    first[tested] = unseen[tested]
    shares = np.full((3, len(sample_names), len(classes)), np.nan)
    shares[:, np.unique(samples)] = _shares(first, samples, model.errors, classes, classes)
    sizes = np.bincount(samples, minlength=len(sample_names))
    for fold, classifier, errors in read_fold_models(fold_models):
        rows, columns = np.flatnonzero(folds == fold), places_in(classes, classifier.classes)
        final = np.zeros((len(rows), len(classes)), dtype=probabilities.dtype)
        final[:, columns] = classifier.apply_context(unseen[np.ix_(rows, columns)], dense(samples[rows]))
        probabilities[rows[tested[rows]]] = final[tested[rows]]
        # A sample that this fold tests in whole is also corrected by errors that were estimated without it.
        whole = (np.bincount(samples[rows[tested[rows]]], minlength=len(sizes)) == sizes) & (sizes > 0)
        rows = rows[whole[samples[rows]]]
        shares[:, whole] = _shares(
            unseen[np.ix_(rows, columns)], samples[rows], errors, classifier.classes, classes
        )

    novelty, far = (
        np.where(tested, _evidence(store, f"held_out/{name}"), _evidence(store, f"final/{name}"))
        for name in ("novelty", "far")
    )
    answers = probabilities.argmax(axis=1)
    predictions = store.objects[["object_id", "sample"]].assign(
        label=labels,
        predicted=classes.astype(object)[answers],
        confidence=probabilities.max(axis=1).astype(float).round(4),
        far=far,
        **_explanations(store, answers),
    )
    unfamiliar = np.zeros(len(sample_names), dtype=bool)
    unfamiliar[np.unique(samples)] = unfamiliar_samples(novelty, far, dense(samples))
    per_sample = pd.DataFrame(
        {
            "sample": np.repeat(sample_names, len(classes)),
            "class": np.tile(classes, len(sample_names)),
            "count": np.bincount(samples * len(classes) + answers, minlength=shares[0].size),
            **dict(zip(("fraction", "low", "high"), shares.reshape(3, -1).round(6), strict=True)),
            "unfamiliar": np.repeat(unfamiliar, len(classes)),
        }
    )
    write_csv(predictions, results / "predictions.csv")
    write_csv(per_sample, results / "samples.csv")
    suspects = likely_wrong(probabilities, places_in(classes, labels.tolist()))
    entries = {
        "predictions": predictions.drop(columns="object_id"),
        "samples": per_sample,
        "suspects": suspects,
    }
    write_archive(results / "work" / "predictions.npz", entries)


def _evidence(store: ObjectStore, name: str) -> Array:
    """One array of `classify`'s output for all objects."""
    with Archive(store.file("evidence", 0)) as archive:
        like = archive[name]
    gathered = np.empty((len(store.objects), *like.shape[1:]), dtype=like.dtype)
    for batch, rows, slots in store.by_batch(np.arange(len(gathered))):
        with Archive(store.file("evidence", batch)) as archive:
            gathered[rows] = archive[name][slots]
    return gathered


def _shares(probabilities: Array, samples: Array, errors: ErrorModel, known: Array, classes: Array) -> Array:
    """Fraction, low and high for the samples that occur. A class not `known` to the model may be anything."""
    shares = np.zeros((3, len(np.unique(samples)), len(classes)))
    shares[2] = 1
    shares[:, :, places_in(classes, known)] = estimate_fractions(
        probabilities, dense(samples), errors, known != NOT_AN_OBJECT
    )
    shares[:, :, classes == NOT_AN_OBJECT] = np.nan
    return shares


def _explanations(store: ObjectStore, answers: Array) -> dict[str, Array]:
    """The final model's nearest prototype of the predicted class, and of any other. They count from 1."""
    distances, prototypes = _evidence(store, "final/distances"), _evidence(store, "final/prototypes")
    own = np.arange(len(answers)), answers
    columns = {"prototype": prototypes[own] + 1, "distance": distances[own].astype(float).round(3)}
    distances[own] = np.inf
    rival = own[0], distances.argmin(axis=1)
    return columns | {
        "rival_prototype": prototypes[rival] + 1,
        "rival_distance": distances[rival].astype(float).round(3),
    }
