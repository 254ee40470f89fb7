"""Finish the predictions with each sample's context, and estimate each sample's class fractions."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.arrays import Array, dense, places_in
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.evaluation.error_model import ErrorModel
from lvqscope.evaluation.fractions import estimate_fractions
from lvqscope.evaluation.unfamiliar import unfamiliar_samples
from lvqscope.evaluation.wrong_labels import likely_wrong
from lvqscope.formats.archive import Archive, write_archive
from lvqscope.formats.csv_out import map_text, write_csv
from lvqscope.formats.fold_models import read_fold_models, read_folds
from lvqscope.formats.model import read_model
from lvqscope.formats.object_labels import read_object_labels
from lvqscope.formats.spelling import folded
from lvqscope.names import NOT_AN_OBJECT
from lvqscope.store import ObjectStore


def predict(results: Path, model_file: Path, folds_file: Path | None, fold_models: Sequence[Path]) -> None:
    """A labelled object is predicted by the model without its fold, any other by the final model."""
    store, model = ObjectStore(results), read_model(model_file)
    classes = model.classifier.classes
    labels = _labels(results, classes)
    # A sample whose frames are all empty keeps its rows.
    names = pd.Index(sorted({*store.objects["sample"].unique(), *store.images["sample"].unique()}))
    samples = names.get_indexer(store.objects["sample"])
    sizes = np.bincount(samples, minlength=len(names))
    folds = read_folds(folds_file) if folds_file else np.full(len(samples), -1)
    tested = (labels != "").to_numpy() & (folds >= 0)

    shares = np.full((3, len(names), len(classes)), np.nan)
    first = _unseen_where(tested, store, "probabilities")
    probabilities, shares[:, sizes > 0] = _second_stage(
        model.classifier, model.errors, first, samples, classes
    )
    first = _evidence(store, "held_out/probabilities")
    for fold, classifier, errors in read_fold_models(fold_models):
        rows = np.flatnonzero(folds == fold)
        final, fold_shares = _second_stage(classifier, errors, first[rows], samples[rows], classes)
        probabilities[rows[tested[rows]]] = final[tested[rows]]
        # A sample that this fold tests in whole is also corrected by errors that were estimated without it.
        present = np.unique(samples[rows])
        whole = np.bincount(samples[rows], tested[rows])[present] == sizes[present]
        shares[:, present[whole]] = fold_shares[:, whole]

    novelty, far = _unseen_where(tested, store, "novelty"), _unseen_where(tested, store, "far")
    unfamiliar = np.zeros(len(names), dtype=bool)
    unfamiliar[sizes > 0] = unfamiliar_samples(novelty, far, dense(samples))
    answers, codes = probabilities.argmax(axis=1), places_in(classes, labels.tolist())
    predictions = store.objects[["object_id", "sample"]].assign(
        label=labels,
        predicted=classes.astype(object)[answers],
        confidence=probabilities.max(axis=1).astype(float).round(4),
        far=far,
        **_explanations(store, answers, tested),
    )
    per_sample = pd.DataFrame(
        {
            "sample": np.repeat(names, len(classes)),
            "class": np.tile(classes, len(names)),
            "count": np.bincount(samples * len(classes) + answers, minlength=shares[0].size),
            **dict(zip(("fraction", "low", "high"), shares.reshape(3, -1).round(6), strict=True)),
            "unfamiliar": np.repeat(unfamiliar, len(classes)),
            "labelled": np.bincount((samples * len(classes) + codes)[codes >= 0], minlength=shares[0].size),
        }
    )
    write_csv(predictions, results / "predictions.csv")
    write_csv(per_sample, results / "samples.csv")
    suspects = likely_wrong(probabilities, codes)
    entries = {
        "predictions": predictions.drop(columns="object_id"),
        "samples": per_sample,
        "suspects": suspects,
    }
    write_archive(results / "work" / "predictions.npz", entries)


def _labels(results: Path, classes: Array) -> pd.Series:
    """The objects' labels, spelt as the model spells its classes."""
    spellings = {folded(name): name for name in classes.tolist() if folded(name)}
    return map_text(read_object_labels(results)["label"], lambda label: spellings.get(folded(label), label))


def _second_stage(
    classifier: PrototypeClassifier, errors: ErrorModel, first: Array, samples: Array, classes: Array
) -> tuple[Array, Array]:
    """Final probabilities, and fraction, low and high of the samples that occur, for all of `classes`."""
    known, samples = places_in(classes, classifier.classes), dense(samples)
    probabilities = np.zeros_like(first)
    first = first[:, known]
    probabilities[:, known] = classifier.apply_context(first, samples)
    with_context = probabilities[:, known].argmax(axis=1) if classifier.context else None

    shares = np.zeros((3, samples.max(initial=-1) + 1, len(classes)))
    shares[2] = 1  # a class that this model never saw may have any share
    shares[:, :, known] = estimate_fractions(
        first, samples, errors, classifier.classes != NOT_AN_OBJECT, with_context
    )
    shares[:, :, classes == NOT_AN_OBJECT] = np.nan
    return probabilities, shares


def _evidence(store: ObjectStore, name: str) -> Array:
    """One array of the batches' evidence, for all objects."""
    with Archive(store.file("evidence", 0)) as archive:
        like = archive[name]
    gathered = np.empty((len(store.objects), *like.shape[1:]), dtype=like.dtype)
    for batch, rows, slots in store.by_batch(np.arange(len(gathered))):
        with Archive(store.file("evidence", batch)) as archive:
            gathered[rows] = archive[name][slots]
    return gathered


def _unseen_where(tested: Array, store: ObjectStore, name: str) -> Array:
    values = _evidence(store, f"final/{name}")
    values[tested] = _evidence(store, f"held_out/{name}")[tested]
    return values


def _explanations(store: ObjectStore, answers: Array, tested: Array) -> dict[str, Array]:
    """The nearest prototype of the predicted class, and of any other.

    Distances are those of the model that answered. Numbers, from 1, are the final model's, which users see.
    """
    distances, prototypes = _unseen_where(tested, store, "distances"), _evidence(store, "final/prototypes")
    own = np.arange(len(answers)), answers
    columns = {"prototype": prototypes[own] + 1, "distance": distances[own].astype(float).round(3)}
    distances[own] = np.inf
    rival = own[0], distances.argmin(axis=1)
    return columns | {
        "rival_prototype": prototypes[rival] + 1,
        "rival_distance": distances[rival].astype(float).round(3),
    }
