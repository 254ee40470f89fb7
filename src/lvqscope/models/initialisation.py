"""Where the prototypes start."""

import numpy as np

from lvqscope.arrays import Array
from lvqscope.models.distances import squared_euclidean

_CLUSTERING_ROUNDS = 4
_CLUSTERED_PER_PROTOTYPE = 100


def random_tenths(codes: Array, counts: Array, rng: np.random.Generator) -> list[Array]:
    """For each prototype, the rows of a random tenth of its class. Class c has `counts[c]` prototypes."""
    groups = []
    for code, count in enumerate(counts):
        members = np.flatnonzero(codes == code)
        groups += [rng.choice(members, max(1, round(len(members) / 10)), replace=False) for _ in range(count)]
    return groups


def class_clusters(X: Array, codes: Array, counts: Array, rng: np.random.Generator) -> list[Array]:
    """For each prototype, the rows of one k-means cluster of its class. `X` lies around zero."""
    groups = []
    for code, count in enumerate(counts):
        members = np.flatnonzero(codes == code)
        if count == 1:
            groups.append(members)
        else:
            members = rng.permutation(members)[: count * _CLUSTERED_PER_PROTOTYPE]
            groups += [members[inside] for inside in _clusters(X[members], count)]
    return groups


def group_means(X: Array, groups: list[Array]) -> Array:
    """The mean of each group of rows."""
    return np.array([X[rows].sum(axis=0) / len(rows) for rows in groups], dtype=X.dtype)


def _clusters(shuffled: Array, count: int) -> Array:
    """(count, rows) membership after a few rounds of k-means. No cluster is empty."""
    clusters = np.arange(count)
    centres = shuffled[clusters % len(shuffled)]
    for _ in range(_CLUSTERING_ROUNDS):
        distances = squared_euclidean(shuffled, centres)
        inside = distances.argmin(axis=1) == clusters[:, None]
        inside[clusters, distances.argmin(axis=0)] = True
        centres = inside.astype(shuffled.dtype) @ shuffled / inside.sum(axis=1, dtype=shuffled.dtype)[:, None]
    return inside
