"""Finish the predictions with each sample's context, and estimate each sample's class fractions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lvqscope.api.model import Trained
from lvqscope.api.model_file import read_model
from lvqscope.api.prediction import predict
from lvqscope.io.csv_out import write_csv
from lvqscope.workfiles.evidence import read_evidence
from lvqscope.workfiles.fold_models import read_fold_models
from lvqscope.workfiles.folds import read_folds
from lvqscope.workfiles.object_labels import read_object_labels
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import write_predictions


def predict_samples(
    *,
    index: Path,
    labels: Path,
    evidence: Sequence[Path],
    model: Path,
    folds: Path | None = None,
    fold_models: Sequence[Path] = (),
    to_objects: Path,
    to_predictions: Path,
    not_counted: Sequence[str] = (),
) -> None:
    store, final = StoredObjects(index), read_model(model)
    objects = store.objects[["sample"]].assign(
        label=read_object_labels(labels)["label"], fold=read_folds(folds) if folds else -1
    )
    predictions = predict(
        objects,
        store.images["sample"].unique(),
        partial(read_evidence, evidence, store),
        Trained(final.classifier, final.errors),
        read_fold_models(fold_models),
        not_counted,
    )
    write_csv(store.objects[["object_id"]].join(predictions.objects), to_objects)
    write_predictions(to_predictions, predictions)
