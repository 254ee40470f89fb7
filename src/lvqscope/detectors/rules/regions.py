"""The regions of a label image."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import find_objects

from lvqscope.core.arrays import Array


def labelled_regions(labels: Array) -> Iterator[tuple[Array, Array]]:
    """For each value above zero, its pixels in their bounding box, and x and y of the box's first pixel."""
    for label, box in enumerate(find_objects(labels), start=1):
        if box:
            yield labels[box] == label, np.array([box[1].start, box[0].start], np.float32)
