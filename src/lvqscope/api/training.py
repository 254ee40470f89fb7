"""Train the classifier that users get on a part of the training set, with an estimate of its errors."""

import numpy as np

from lvqscope.api.model import Trained
from lvqscope.core.arrays import Array, dense, places_in, subset
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import ClassifierSettings
from lvqscope.quantify.error_model import ErrorModel


def fit_selected(data: TrainingSet, allowed: Array, settings: ClassifierSettings, seed: int) -> Trained:
    """Nothing is read of the objects where `allowed` is false."""
    used = allowed & (data.folds >= 0)
    labels = np.array([*data.classes, ""])[data.codes[used]]
    groups, samples = dense(data.groups[used]), dense(data.samples[used])
    seen = TrainingData(
        subset(data.features, used), labels, groups, samples if data.unit == "sample" else None, data.pictures
    )
    classifier, held_out = fit_classifier(seen, settings, seed)
    known = labels != ""
    drawn = classifier.classify(subset(data.features, allowed & data.random_draw)).probabilities
    codes = places_in(classifier.classes, labels[known])
    errors = ErrorModel.fit(held_out[known], codes, samples[known], data.unbiased[used][known], drawn)
    return Trained(classifier, errors)


def answer_codes(data: TrainingSet, test: Array, classifier: Classifier) -> Array:
    """The classifier's final answers for the `test` objects, as places in `data.classes`."""
    first = classifier.classify(subset(data.features, test)).probabilities
    final = classifier.apply_context(first, dense(data.samples[test]))
    return places_in(data.classes, classifier.classes)[final.argmax(axis=1)]
