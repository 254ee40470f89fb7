"""Train the classifier that users get on a part of the training set, with an estimate of its errors."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lvqscope.api.model import Trained
from lvqscope.core.arrays import Array, dense, places_in, subset
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.evaluation.wrong_labels import forgotten_marks
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import ClassifierSettings
from lvqscope.quantify.error_model import ErrorModel

_NEARLY_ALL = 0.8
_MOST_CONFINED = 1 / 3  # of the labels; beyond it, holding out whole groups misleads the classifier's tuning


def fit_selected(data: TrainingSet, allowed: Array, settings: ClassifierSettings, seed: int) -> Trained:
    """Nothing is read of the objects where `allowed` is false."""
    return fit_and_hold_out(data, allowed, settings, seed)[0]


def fit_classifier_only(
    data: TrainingSet, allowed: Array, settings: ClassifierSettings, seed: int
) -> Classifier:
    """That of `fit_selected`, without the work of estimating its errors."""
    used = allowed & (data.folds >= 0)
    return _fitted(_training_data(data, used), data.unbiased[used], settings, seed)[0]


def fit_and_hold_out(
    data: TrainingSet, allowed: Array, settings: ClassifierSettings, seed: int
) -> tuple[Trained, Array]:
    """As `fit_selected`, and the probabilities of the labelled objects that its errors were learned from."""
    used = allowed & (data.folds >= 0)
    seen = _training_data(data, used)
    classifier, held_out = _fitted(seen, data.unbiased[used], settings, seed)

    def classified(chosen: Array) -> Array:
        return classifier.classify(subset(data.features, chosen)).probabilities

    labelled, known = used & data.labelled, seen.labels != ""
    codes, probabilities = places_in(classifier.classes, seen.labels[known]), held_out[known]
    # Held out, a class that lies in one group is always missed, which says nothing about this classifier.
    confined = labelled.copy()
    confined[labelled] = _fills(seen.groups[known], codes)
    probabilities[confined[labelled]] = classified(confined)
    typical = probabilities if data.unbiased[labelled].all() else classified(allowed & data.random_draw)
    fair = (data.unbiased & ~confined)[labelled]
    # Labels on further sightings of one cell are no further tests.
    fair[fair] = ~pd.Series(data.twins[labelled][fair]).duplicated().to_numpy()
    errors = ErrorModel.fit(
        probabilities, codes, data.samples[labelled], fair, typical, data.prompted[labelled]
    )
    return Trained(classifier, errors), probabilities


def answer_codes(data: TrainingSet, test: Array, classifier: Classifier) -> Array:
    """The classifier's final answers for the `test` objects, as places in `data.classes`."""
    first = classifier.classify(subset(data.features, test)).probabilities
    final = classifier.apply_context(first, dense(data.samples[test]))
    return places_in(data.classes, classifier.classes)[final.argmax(axis=1)]


def _fitted(
    seen: TrainingData, unbiased: Array, settings: ClassifierSettings, seed: int
) -> tuple[Classifier, Array]:
    """As `fit_classifier`, but forgotten marks do not train."""
    classifier, held_out = fit_classifier(seen, settings, seed)
    if (forgotten := forgotten_marks(seen.labels, unbiased, classifier.classes, held_out)).any():
        # They stay among the errors, in case they are debris after all.
        return fit_classifier(replace(seen, labels=np.where(forgotten, "", seen.labels)), settings, seed)
    return classifier, held_out


def _training_data(data: TrainingSet, used: Array) -> TrainingData:
    """Reference slides of one class each cannot be held out whole."""
    known = data.labelled[used]
    codes, groups, samples = (dense(values[used]) for values in (data.codes, data.groups, data.samples))
    by_object = _fills(groups[known], codes[known]).mean() > _MOST_CONFINED
    return TrainingData(
        subset(data.features, used),
        np.array([*data.classes, ""])[data.codes[used]],
        dense(data.twins[used]) if by_object else groups,
        samples if data.unit == "sample" and not by_object else None,
        data.pictures,
        data.rows[used],
    )


def _fills(parts: Array, wholes: Array) -> Array:
    """For each object, whether those of its part make up nearly all of its whole."""
    cells = dense(parts * (wholes.max() + 1) + wholes)
    return np.bincount(cells)[cells] >= _NEARLY_ALL * np.bincount(wholes)[wholes]
