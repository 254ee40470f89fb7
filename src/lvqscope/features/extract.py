"""From detected objects to feature matrices."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.features.appendages import appendages
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.cells import edges, ridges
from lvqscope.features.colour import colour, profile
from lvqscope.features.embedding import embedding
from lvqscope.features.papers import classic, patch
from lvqscope.features.patterns import patterns
from lvqscope.features.rings import rings
from lvqscope.features.texture import texture
from lvqscope.features.view import ObjectView

_MEASURES: Mapping[str, Callable[[ObjectView], Array]] = {
    "patch": patch,
    "classic": classic,
    "edges": edges,
    "ridges": ridges,
    "profile": profile,
    "texture": texture,
    "patterns": patterns,
    "colour": colour,
    "rings": rings,
    "appendages": appendages,
    "embedding": embedding,
}


def extract(
    image: Image, detections: Sequence[Detection], object_length: float, components: Sequence[str]
) -> dict[str, Array]:
    """A finite float32 matrix for each component: a row per detection, with the catalogue's columns."""
    features = {
        name: np.empty((len(detections), len(COMPONENTS[name].columns)), np.float32) for name in components
    }
    for row, detection in enumerate(detections):
        view = ObjectView(image, detection, object_length)
        for name, matrix in features.items():
            matrix[row] = _MEASURES[name](view)
    return features
