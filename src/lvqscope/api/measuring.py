"""Objects' features as models get them, in a run and in `analyse` alike."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from lvqscope.api.scans import measured_in_blocks
from lvqscope.api.segmenting import SegmentedFrame
from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.frames import FrameRef
from lvqscope.core.rounding import FEATURE_STEPS, rounded
from lvqscope.core.scans import LazyFrame
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.extract import extract


def rounded_features(
    pixels: Image, objects: Sequence[Detection], object_length: float, components: Sequence[str]
) -> dict[str, Array]:
    exact = extract(pixels, objects, object_length, components)
    return {
        name: rounded(matrix, FEATURE_STEPS[name]) if name in FEATURE_STEPS else matrix
        for name, matrix in exact.items()
    }


def features_of(
    frames: Sequence[SegmentedFrame],
    pixels: Mapping[FrameRef, LazyFrame],
    object_length: float,
    components: Sequence[str],
) -> dict[str, Array]:
    """Of all accepted objects."""
    measure = partial(rounded_features, object_length=object_length, components=components)
    runs = [{name: np.empty((0, len(COMPONENTS[name].columns)), np.float32) for name in components}]
    for frame in frames:
        runs += measured_in_blocks(pixels[frame.ref], frame.accepted, object_length, measure)
    return {name: np.concatenate([run[name] for run in runs]) for name in components}
