"""Classify one batch of objects with the final model, and with the model without their fold."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.evidence import held_out_evidence
from lvqscope.api.model_file import read_model
from lvqscope.workfiles.evidence import write_evidence
from lvqscope.workfiles.feature_batch import read_features, read_row_count
from lvqscope.workfiles.fold_models import read_fold_models
from lvqscope.workfiles.folds import read_batch_folds

_OBJECTS_AT_ONCE = 20_000


def classify_batch(
    *,
    features: Path,
    model: Path,
    folds: Path | None = None,
    fold_models: Sequence[Path] = (),
    to_evidence: Path,
) -> None:
    trained, without_fold = read_model(model), list(read_fold_models(fold_models))
    count = read_row_count(features)
    own_folds = read_batch_folds(folds, features.stem, count) if folds else np.full(count, -1)
    final, held_out = [], []
    for slots in np.array_split(np.arange(count), count // _OBJECTS_AT_ONCE + 1):
        values = read_features(features, list(trained.origin.columns), slots)
        final.append(trained.classifier.classify(values))
        held_out.append(
            held_out_evidence(values, final[-1], trained.classifier.classes, own_folds[slots], without_fold)
        )
    write_evidence(to_evidence, final, held_out)
