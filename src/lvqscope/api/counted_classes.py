"""Which classes make up the sum of a sample's fractions."""

from collections.abc import Collection

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.io.spelling import folded


def counted_classes(classes: Array, not_counted: Collection[str]) -> Array:
    return ~np.isin(
        [folded(name) for name in classes.tolist()], [*map(folded, [NOT_AN_OBJECT, *not_counted])]
    )
