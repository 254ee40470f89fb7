"""Finish the predictions with each sample's context, and estimate each sample's class fractions."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lvqscope.api.applying import misses_under
from lvqscope.api.model import Trained
from lvqscope.api.model_file import read_model
from lvqscope.api.prediction import predict
from lvqscope.api.sample_shares import Counting
from lvqscope.core.names import Source
from lvqscope.io.csv_out import write_csv
from lvqscope.quantify.misses import Misses, in_marked_frames
from lvqscope.workfiles.checks import read_checks
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.evidence import read_evidence
from lvqscope.workfiles.fold_models import read_fold_models
from lvqscope.workfiles.folds import read_folds
from lvqscope.workfiles.object_labels import read_object_labels
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import write_predictions
from lvqscope.workfiles.tables import read_work_table


def predict_samples(
    *,
    index: Path,
    labels: Path,
    evidence: Sequence[Path],
    model: Path,
    outcomes: Path | None = None,
    detectors: Path | None = None,
    folds: Path | None = None,
    fold_models: Sequence[Path] = (),
    to_objects: Path,
    to_predictions: Path,
    source: Source = "table",
    not_counted: Sequence[str] = (),
    checks: Path | None = None,
) -> None:
    store, final = StoredObjects(index), read_model(model)
    objects = store.objects.assign(
        label=read_object_labels(labels)["label"], fold=read_folds(folds) if folds else -1
    )
    misses = None
    if detectors:
        objects["complete"] = objects["amended"]
        misses = misses_under(final, read_detectors(detectors), source)
    if outcomes:
        marked = read_work_table(outcomes)
        objects["complete"] |= in_marked_frames(objects, marked)
        misses = Misses.of(marked, objects) or misses
    predictions = predict(
        objects,
        store.images["sample"].unique(),
        partial(read_evidence, evidence, store),
        Trained(final.classifier, final.errors),
        read_fold_models(fold_models),
        Counting(not_counted, misses, read_checks(checks) if checks else None),
    )
    write_csv(store.objects[["object_id"]].join(predictions.objects), to_objects)
    write_predictions(to_predictions, predictions)
