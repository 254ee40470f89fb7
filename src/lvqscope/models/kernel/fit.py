"""Train the prototype model that users get, choosing everything inside the data it is given."""

from dataclasses import replace

import numpy as np
from scipy.special import softmax

from lvqscope.core.arrays import Array, subset
from lvqscope.models.context_fit import fit_context
from lvqscope.models.interface import TrainingData
from lvqscope.models.kernel.first_stage import Labels, fit_first_stage
from lvqscope.models.kernel.model import KernelClassifier
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.splits import deal_groups

_FOLDS = 5


def fit_kernel_classifier(
    data: TrainingData, settings: ClassifierSettings, seed: int
) -> tuple[KernelClassifier, Array]:
    features, labels, groups, samples = data.features, data.labels, data.groups, data.samples
    labelled = labels != ""
    classes, codes = np.unique(labels[labelled], return_inverse=True)
    folds = deal_groups(codes, groups[labelled], _FOLDS, seed)
    known = Labels(classes, codes, groups[labelled], folds)
    model, distances = fit_first_stage(subset(features, labelled), known, data.pictures, seed, settings)

    probabilities = np.empty((len(labels), len(classes)))
    probabilities[labelled] = softmax(-distances, axis=1)
    probabilities[~labelled] = model.classify(subset(features, ~labelled)).probabilities
    if samples is not None and settings.context == "auto":
        context, scores = fit_context(probabilities, samples, labelled, codes, folds)
        model = replace(model, context=context, summary=model.summary | scores)
    return model, probabilities
