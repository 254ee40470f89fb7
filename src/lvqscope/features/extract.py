"""From detected objects to feature matrices."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.pixels import to_grey
from lvqscope.features.appendages import appendages
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.cells import edges, ridges
from lvqscope.features.colour import colour, profile
from lvqscope.features.embedding import embedding
from lvqscope.features.papers import classic, patch
from lvqscope.features.patterns import patterns
from lvqscope.features.rings import rings
from lvqscope.features.texture import texture
from lvqscope.features.view import ObjectView, Views

_BATCH = 32  # spreads the cost of NumPy's calls, and still fits the processor's cache


def _each(measure: Callable[[ObjectView], Array]) -> Callable[[Views], Array]:
    return lambda views: np.array([measure(view) for view in views])


_MEASURES: Mapping[str, Callable[[Views], Array]] = {
    "patch": _each(patch),
    "classic": classic,
    "edges": edges,
    "ridges": ridges,
    "profile": profile,
    "texture": texture,
    "patterns": _each(patterns),
    "colour": colour,
    "rings": rings,
    "appendages": appendages,
    "embedding": _each(embedding),
}


def extract(
    image: Image, detections: Sequence[Detection], object_length: float, components: Sequence[str]
) -> dict[str, Array]:
    """A finite float32 matrix for each component: a row per detection, with the catalogue's columns."""
    features = {
        name: np.empty((len(detections), len(COMPONENTS[name].columns)), np.float32) for name in components
    }
    grey = to_grey(image) if detections else image
    for start in range(0, len(detections), _BATCH):
        views = [
            ObjectView(image, grey, found, object_length) for found in detections[start : start + _BATCH]
        ]
        for name, matrix in features.items():
            matrix[start : start + _BATCH] = _MEASURES[name](views)
    return features
