"""Stratified folds that hold out the largest unit there are enough of."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from lvqscope.core.arrays import Array, dense
from lvqscope.core.errors import InputError
from lvqscope.models.splits import class_is_taught, deal_groups

# Two to train on, so that the training folds can hold out one of their own, and one to test.
FEWEST_UNITS = 3
_LEAST_TAUGHT = 0.5
"""Of the objects. With one reference slide a class, a held-out slide tests a class that nothing taught."""


def make_folds(
    codes: Array, units: Mapping[str, tuple[Array, Array]], count: int, seed: int, two_classes: bool = True
) -> tuple[str, Array, Array]:
    """The unit held out, and each labelled object's group and fold.

    `units` maps a name, largest unit first, to two codes for each object: its unit, and its content.
    Units that share some content hold identical images, and become one group. With `two_classes`, every
    fold leaves two classes to train on.
    """
    for name, (unit, content) in units.items():
        groups = joined(unit, content)
        if groups.max() + 1 < FEWEST_UNITS:
            continue
        # Two folds can leave a single group to train on; three never do.
        for wanted in sorted({count, max(count, FEWEST_UNITS)}):
            folds = deal_groups(codes, groups, wanted, seed)
            varied = (codes, groups) if two_classes else (groups,)
            parts = (values[folds != fold] for fold in np.unique(folds) for values in varied)
            fair = name == list(units)[-1] or class_is_taught(codes, folds).mean() >= _LEAST_TAUGHT
            if fair and all(np.ptp(part) > 0 for part in parts):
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
