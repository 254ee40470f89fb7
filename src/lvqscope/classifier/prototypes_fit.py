"""Place the prototypes."""

import numpy as np

from lvqscope.arrays import Array
from lvqscope.classifier.prototypes import Prototypes
from lvqscope.models.initialisation import class_clusters, group_means

_OBJECTS_PER_PROTOTYPE = 8


def fit_prototypes(
    coordinates: Array,
    codes: Array,
    class_count: int,
    sharpness: float,
    per_class: int,
    rng: np.random.Generator,
) -> Prototypes:
    sizes = np.bincount(codes, minlength=class_count)
    present, compact = np.unique(codes, return_inverse=True)
    counts = np.clip(sizes // _OBJECTS_PER_PROTOTYPE, 1, per_class)
    appearance = coordinates[:, class_count:]
    owners = np.repeat(np.arange(class_count), counts)
    centres = np.zeros((len(owners), appearance.shape[1]))
    centres[sizes[owners] > 0] = group_means(
        appearance, class_clusters(appearance, compact, counts[present], rng)
    )
    weights = np.repeat([sharpness / 2, 0.5], [class_count, appearance.shape[1]])
    return Prototypes(
        np.hstack([np.eye(class_count)[owners], centres]), owners, weights, np.zeros(class_count)
    )
