"""Where the prototypes start."""

import numpy as np

from lvqscope.core.arrays import Array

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
    """(count, rows) membership after a few rounds of k-means. No cluster is empty.

    scikit-learn's KMeans takes 14 times as long on a class of 40, which would triple a small GLVQ fit.
    """
    clusters = np.arange(count)
    centres = shuffled[clusters % len(shuffled)]
    half_lengths, previous = np.vecdot(shuffled, shuffled) / 2, b""
    for _ in range(_CLUSTERING_ROUNDS):
        closeness = centres @ shuffled.T - np.vecdot(centres, centres)[:, None] / 2 - half_lengths
        inside = closeness.argmax(axis=0) == clusters[:, None]
        inside[clusters, closeness.argmax(axis=1)] = True
        if inside.tobytes() == previous:
            break
        previous = inside.tobytes()
        shares = inside.astype(shuffled.dtype)
        centres = shares @ shuffled / shares.sum(axis=1, keepdims=True)
    return inside
