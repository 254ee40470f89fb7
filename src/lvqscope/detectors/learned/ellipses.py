"""Objects as ellipses: rows of x, y, size and two numbers of stretch.

The size is the root mean square of the length and the width, which is the same for the sides of the ellipse's
box, however it is turned. The stretch is e·(cos 2θ, sin 2θ), for an axis at θ from +x towards +y and
e = (length² − width²) / (length² + width²). The sides of a box give away the first of the two, so boxes in
turned crops are enough to teach the network both.
"""

import numpy as np

from lvqscope.core.arrays import Array

POSITION, SIZE, STRETCH = slice(0, 2), 2, slice(3, 5)

_MOST_STRETCH = 0.9


def ellipses_in_boxes(centres: Array, boxes: Array) -> Array:
    """Upright ellipses, for centres and extents in x and y."""
    wide, high = np.square(boxes).T
    return np.column_stack([centres, np.sqrt((wide + high) / 2), (wide - high) / (wide + high), 0 * wide])


def zoomed(ellipses: Array, zoom: float) -> Array:
    """The same objects in an image that `rescale` has made."""
    result = ellipses.copy()
    result[:, POSITION] = (ellipses[:, POSITION] + 0.5) * zoom - 0.5
    result[:, SIZE] *= zoom
    return result


def boxes_around(ellipses: Array) -> Array:
    """(ellipses, 2): the extents in x and in y."""
    stretch = np.clip(ellipses[:, STRETCH.start, None], -_MOST_STRETCH, _MOST_STRETCH)
    return ellipses[:, SIZE, None] * np.sqrt(1 + stretch * (1, -1))
