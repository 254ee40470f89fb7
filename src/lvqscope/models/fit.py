"""Train the classifier that the settings name, choosing everything inside the data that it is given."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.core.metrics import gain_in_standard_errors
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import MOST_CLASSES, ClassifierSettings
from lvqscope.models.table import classifier_type

_CLEAR_GAIN = 0.01  # in accuracy
_CLEAR_EVIDENCE = 2.0  # in standard errors
_FEWEST_GAINED = 8
"""Answers. The kernel's weights are tuned on the inner folds' own labels, which wins it a few for nothing."""


def fit_classifier(data: TrainingData, settings: ClassifierSettings, seed: int) -> tuple[Classifier, Array]:
    """As `Classifier.fit`."""
    labelled = data.labels != ""
    classes = len(np.unique(data.labels[labelled]))
    if classes == 0:
        raise InputError("a model needs labels, and there are none.")
    if classes > MOST_CLASSES:
        raise InputError(
            f"the labels name {classes:,} classes, and the limit is {MOST_CLASSES}. "
            "Check that they are classes and not names of objects."
        )
    if classes == 1:
        return classifier_type("majority").fit(data, settings, seed)
    if len(np.unique(data.groups[labelled])) < 2:
        raise InputError("a model needs labelled objects that it can hold out, but all are in one group.")
    if settings.method == "auto":
        return _gmlvq_unless_clearly_beaten(data, settings, seed)
    return classifier_type(settings.method).fit(data, settings, seed)


def _gmlvq_unless_clearly_beaten(
    data: TrainingData, settings: ClassifierSettings, seed: int
) -> tuple[Classifier, Array]:
    """Both are held out on the same inner folds."""
    labelled = data.labels != ""

    def right(fitted: tuple[Classifier, Array]) -> Array:
        classifier, held_out = fitted
        return classifier.classes[held_out[labelled].argmax(axis=1)] == data.labels[labelled]

    gmlvq = classifier_type("gmlvq").fit(data, settings, seed)
    needed = max(_CLEAR_GAIN * labelled.sum(), _FEWEST_GAINED)
    if (~right(gmlvq)).sum() < needed:
        return gmlvq
    kernel = classifier_type("kernel").fit(data, settings, seed)
    is_clear = (
        right(kernel).sum() - right(gmlvq).sum() >= needed
        and gain_in_standard_errors(right(kernel), right(gmlvq), data.groups[labelled]) >= _CLEAR_EVIDENCE
    )
    return kernel if is_clear else gmlvq
