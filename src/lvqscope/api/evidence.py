"""The first stage of prediction, which needs no other object and so runs batch by batch."""

from collections.abc import Iterable

import numpy as np

from lvqscope.core.arrays import Array, Features, places_in, subset
from lvqscope.models.interface import Classifier, Evidence


def held_out_evidence(
    features: Features,
    final: Evidence,
    classes: Array,
    folds: Array,
    fold_models: Iterable[tuple[int, Classifier]],
) -> Evidence:
    """For the objects in a fold, the evidence of the model without it, in the columns of `classes`.

    The prototypes stay those of the `final` evidence, since only they are pictured.
    """
    probabilities, novelty, far = (
        np.zeros_like(like) for like in (final.probabilities, final.novelty, final.far)
    )
    distances = np.full_like(final.distances, np.inf)
    for fold, classifier in fold_models:
        inside = folds == fold
        evidence = classifier.classify(subset(features, inside))
        cells = np.ix_(inside, places_in(classes, classifier.classes))
        probabilities[cells], distances[cells] = evidence.probabilities, evidence.distances
        novelty[inside], far[inside] = evidence.novelty, evidence.far
    return Evidence(probabilities, distances, final.prototypes, novelty, far)
