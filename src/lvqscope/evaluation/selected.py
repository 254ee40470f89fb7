"""Train the model that users get on a part of the training set, with an estimate of its errors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lvqscope.arrays import Array, dense, places_in, subset
from lvqscope.classifier.fit import fit_classifier
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.classifier.settings import ClassifierSettings
from lvqscope.evaluation.error_model import ErrorModel
from lvqscope.evaluation.training_set import TrainingSet


def fit_selected(
    data: TrainingSet, allowed: Array, training: Mapping[str, Any], seed: int
) -> tuple[PrototypeClassifier, ErrorModel]:
    """Nothing is read of the objects where `allowed` is false."""
    used = allowed & (data.folds >= 0)
    labels = np.array([*data.classes, ""])[data.codes[used]]
    groups, samples = dense(data.groups[used]), dense(data.samples[used])
    classifier, held_out = fit_classifier(
        subset(data.features, used),
        labels,
        groups,
        samples if data.unit == "sample" else None,
        data.pictures,
        seed,
        ClassifierSettings(**training),
    )
    known = labels != ""
    pool = classifier.classify(subset(data.features, allowed & data.pool)).probabilities
    codes = places_in(classifier.classes, labels[known])
    return classifier, ErrorModel.fit(
        held_out[known], codes, samples[known], data.unbiased[used][known], pool
    )
