"""Subsets of the training objects."""

import numpy as np
from scipy.sparse import coo_array

from lvqscope.core.arrays import Array, dense

_BLOCK = 2000
_CORRELATION_IN_GROUP = 0.3


def spread_sample(codes: Array, count: int, rng: np.random.Generator) -> Array:
    """At most `count` random rows, ascending. Each class gives rows by the root of its size."""
    sizes = np.bincount(codes)
    order = rng.permutation(len(codes))
    order = order[np.argsort(codes[order], kind="stable")]
    place_in_class = np.arange(len(codes)) - (np.cumsum(sizes) - sizes)[codes[order]]
    return np.sort(order[np.argsort(place_in_class / np.sqrt(sizes)[codes[order]], kind="stable")[:count]])


def class_is_taught(codes: Array, folds: Array) -> Array:
    """For each object, whether its class also occurs outside its fold."""
    cells = folds * (codes.max() + 1) + codes
    return np.bincount(codes)[codes] > np.bincount(cells)[cells]


def blocks(count: int) -> list[slice]:
    """Runs of rows short enough to keep temporary matrices small. No rows make one empty run."""
    return [slice(start, start + _BLOCK) for start in range(0, max(count, 1), _BLOCK)]


def independent_shares(codes: Array, groups: Array) -> Array:
    """How much of an independent example each object is. Those of one class and group are alike."""
    cells = dense(dense(groups) * (codes.max() + 1) + codes)
    return 1 / (1 + _CORRELATION_IN_GROUP * (np.bincount(cells)[cells] - 1))


def deal_groups(codes: Array, groups: Array, count: int, seed: int) -> Array:
    """A fold for each object, with whole groups together and each class spread as evenly as they allow.

    scikit-learn's StratifiedGroupKFold takes 19 times as long on 2,000 groups, which the page would wait for.
    """
    groups = dense(groups)
    group_count = groups.max() + 1
    if group_count <= count:
        return groups
    members = coo_array((np.ones(len(codes)), (groups, codes))).tocsr()
    shares = members.multiply(1 / np.maximum(members.sum(axis=0), 1)).tocsr()
    # The groups that weigh most in some class go first, while there is room to even them out.
    order = np.random.default_rng(seed).permutation(group_count)
    order = order[np.argsort(-shares.max(axis=1).toarray().ravel()[order], kind="stable")]

    load = np.zeros((count, members.shape[1]))
    sizes = np.zeros(count)
    fold_of = np.empty(group_count, dtype=int)
    for group in order:
        held = slice(shares.indptr[group], shares.indptr[group + 1])
        classes, share = shares.indices[held], shares.data[held]
        # The fold with least of these classes; among equals, the smallest.
        fold = np.lexsort((sizes, (load[:, classes] @ share).round(15)))[0]
        load[fold, classes] += share
        sizes[fold] += members.data[held].sum()
        fold_of[group] = fold
    return fold_of[groups]
