"""Compare one batch of objects with the prototypes: the first stage, which needs no other object."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.arrays import places_in, subset
from lvqscope.formats.archive import prefixed, write_archive
from lvqscope.formats.feature_batch import read_features
from lvqscope.formats.fold_models import read_batch_folds, read_fold_models
from lvqscope.formats.model import read_model


def classify(
    output: Path, features_file: Path, model_file: Path, folds_file: Path | None, fold_models: Sequence[Path]
) -> None:
    """Write the evidence of the final model and, for objects in a fold, of the model without it."""
    model = read_model(model_file)
    features = read_features(features_file, list(model.origin.columns))
    final = model.classifier.classify(features)
    held_out = {name: np.zeros_like(getattr(final, name)) for name in ("probabilities", "novelty", "far")}
    held_out["distances"] = np.full_like(final.distances, np.inf)
    if folds_file:
        folds = read_batch_folds(folds_file, features_file.stem)
        for fold, classifier, _ in read_fold_models(fold_models):
            inside = folds == fold
            evidence = classifier.classify(subset(features, inside))
            columns = places_in(model.classifier.classes, classifier.classes)
            held_out["probabilities"][np.ix_(inside, columns)] = evidence.probabilities
            held_out["distances"][np.ix_(inside, columns)] = evidence.distances
            held_out["novelty"][inside], held_out["far"][inside] = evidence.novelty, evidence.far
    write_archive(output, prefixed("final", vars(final)) | prefixed("held_out", held_out))
