"""Train the classifier that the settings name, choosing everything inside the data that it is given."""

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.models.interface import Classifier, TrainingData
from lvqscope.models.settings import MOST_CLASSES, ClassifierSettings
from lvqscope.models.table import classifier_type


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
        # Slow to load, and applying a model needs none of it.
        from lvqscope.models.auto import gmlvq_unless_clearly_beaten

        return gmlvq_unless_clearly_beaten(data, settings, seed)
    return classifier_type(settings.method).fit(data, settings, seed)
