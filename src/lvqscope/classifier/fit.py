"""Train the prototype model that users get, choosing everything inside the data it is given."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from lvqscope.arrays import Array, Features, subset
from lvqscope.classifier.context_fit import fit_context
from lvqscope.classifier.first_stage import Labels, fit_first_stage
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.classifier.probabilities import softmax
from lvqscope.classifier.settings import MOST_CLASSES, ClassifierSettings
from lvqscope.errors import InputError
from lvqscope.evaluation.folds import deal_groups

_FOLDS = 5
_DEFAULTS = ClassifierSettings()


def fit_classifier(
    features: Features,
    labels: Array,
    groups: Array,
    samples: Array | None,
    pictures: Mapping[str, tuple[int, int]],
    seed: int,
    settings: ClassifierSettings = _DEFAULTS,
) -> tuple[PrototypeClassifier, Array]:
    """The model, and each object's first-stage probabilities from a model that did not see its label.

    An empty label marks an object that only gives context to its sample. No inner fold cuts one of the
    `groups`. Context needs `samples`, each inside one group. `pictures` gives the shapes of the components
    that are aligned images.
    """
    labels = np.asarray(labels, dtype=str)
    labelled = labels != ""
    classes, codes = np.unique(labels[labelled], return_inverse=True)
    _check_labels(classes, groups[labelled])
    folds = deal_groups(codes, groups[labelled], _FOLDS, seed)
    known = Labels(classes, codes, groups[labelled], folds)
    model, distances = fit_first_stage(subset(features, labelled), known, pictures, seed, settings)

    probabilities = np.empty((len(labels), len(classes)))
    probabilities[labelled] = softmax(-distances)
    probabilities[~labelled] = model.classify(subset(features, ~labelled)).probabilities
    if samples is not None and settings.context == "auto":
        context, scores = fit_context(probabilities, samples, labelled, codes, folds)
        model = replace(model, context=context, summary=model.summary | scores)
    return model, probabilities


def _check_labels(classes: Array, groups: Array) -> None:
    if len(classes) < 2:
        raise InputError(f"a model needs labels of at least two classes, and there are {len(classes)}.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"the labels name {len(classes):,} classes, and the limit is {MOST_CLASSES}. "
            "Check that they are classes and not names of objects."
        )
    if len(np.unique(groups)) < 2:
        raise InputError("a model needs labelled objects that it can hold out, but all are in one group.")
