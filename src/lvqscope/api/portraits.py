"""Picture each prototype by the training objects nearest to it."""

from collections.abc import Callable

import numpy as np

from lvqscope.api.model import Portraits
from lvqscope.core.arrays import Array, places_in, subset
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.models.interface import Classifier

_EXAMPLES = 3


def portraits_of(
    classifier: Classifier, data: TrainingSet, thumbnails: Callable[[Array], list[bytes]], component: str
) -> Portraits:
    known = np.flatnonzero(data.labelled)
    evidence = classifier.classify(subset(data.features, data.labelled))
    own_class = np.arange(len(known)), places_in(classifier.classes, data.classes)[data.codes[known]]
    winners, distances = evidence.prototypes[own_class], evidence.distances[own_class]
    values = (
        data.features[component] if component in data.pictures else data.scaled([component], data.labelled)
    )

    count = len(classifier.prototype_classes)
    means = np.zeros((count, values.shape[1]), dtype=np.float32)
    nearest = np.full((count, _EXAMPLES), -1)
    for prototype in np.unique(winners):
        members = np.flatnonzero(winners == prototype)
        members = known[members[np.argsort(distances[members], kind="stable")]]
        means[prototype] = values[members].mean(axis=0)
        nearest[prototype, : len(members)] = data.rows[members[:_EXAMPLES]]
    examples = np.full(nearest.shape, b"", dtype=object)
    examples[nearest >= 0] = thumbnails(nearest[nearest >= 0])
    remembered = np.array(thumbnails(classifier.remembered_ids), dtype=bytes)
    return Portraits(
        np.bincount(winners, minlength=count), examples.astype(bytes), component, means, remembered
    )
