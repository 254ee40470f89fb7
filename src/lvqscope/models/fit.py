"""Train the classifier that the settings name, choosing everything inside the data that it is given."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import MOST_CLASSES, ClassifierSettings
from lvqscope.models.table import classifier_type

_AUTO = "kernel"  # GMLVQ is up to two points behind it on sperm heads: see docs/accuracy.md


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
    return classifier_type(_AUTO if settings.method == "auto" else settings.method).fit(data, settings, seed)
