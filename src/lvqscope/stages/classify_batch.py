"""Classify one batch of objects with the final model, and with the model without their fold."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.evidence import held_out_evidence
from lvqscope.api.model_file import read_model
from lvqscope.workfiles.evidence import write_evidence
from lvqscope.workfiles.feature_batch import read_features
from lvqscope.workfiles.fold_models import read_fold_models
from lvqscope.workfiles.folds import read_batch_folds


def classify_batch(
    *,
    features: Path,
    model: Path,
    folds: Path | None = None,
    fold_models: Sequence[Path] = (),
    to_evidence: Path,
) -> None:
    trained = read_model(model)
    values = read_features(features, list(trained.origin.columns))
    final = trained.classifier.classify(values)
    own_folds = read_batch_folds(folds, features.stem, len(final.far)) if folds else np.empty(0)
    held_out = held_out_evidence(
        values, final, trained.classifier.classes, own_folds, read_fold_models(fold_models)
    )
    write_evidence(to_evidence, final, held_out)
