"""Stratified folds that hold out the largest unit there are enough of."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lvqscope.arrays import Array, dense
from lvqscope.errors import InputError

# Two to train on, so that the training folds can hold out one of their own, and one to test.
FEWEST_UNITS = 3


def make_folds(
    codes: Array, units: Mapping[str, tuple[Array, Array]], count: int, seed: int
) -> tuple[str, Array, Array]:
    """The unit held out, and each labelled object's group and fold.

    `units` maps a name, largest unit first, to two codes for each object: its unit, and its content.
    Units that share some content hold identical images, and become one group.
    """
    for name, (unit, content) in units.items():
        groups = joined(unit, content)
        if groups.max() + 1 < FEWEST_UNITS:
            continue
        # Two folds can leave a single group to train on; three never do.
        for wanted in sorted({count, max(count, FEWEST_UNITS)}):
            folds = deal_groups(codes, groups, wanted, seed)
            parts = (values[folds != fold] for fold in np.unique(folds) for values in (codes, groups))
            if all(np.ptp(part) > 0 for part in parts):
                return name, groups, folds
    raise InputError(
        "there are too few labels to test a model. Label at least two distinct objects of two classes."
    )


def joined(first: Array, second: Array) -> Array:
    """The finest groups that cut neither the first codes nor the second, numbered from 0."""
    first, second = (dense(codes) for codes in (first, second))
    second = second + first.max() + 1
    links = coo_array((np.ones(len(first), bool), (first, second)), shape=(second.max() + 1,) * 2)
    return dense(connected_components(links, directed=False)[1][first])


def deal_groups(codes: Array, groups: Array, count: int, seed: int) -> Array:
    """A fold for each object, with whole groups together and each class spread as evenly as they allow."""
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
