"""Measure the accepted objects of one batch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.measuring import rounded_features
from lvqscope.api.model_file import read_model
from lvqscope.api.scans import measured_in_blocks
from lvqscope.core.arrays import Array, Image
from lvqscope.core.detection import Detection
from lvqscope.core.reading import Reading
from lvqscope.core.windows import thumbnail
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.io.images import FrameReader
from lvqscope.io.pictures import jpeg
from lvqscope.presets import PRESETS
from lvqscope.quantify.acrosome import measure_acrosomes
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.feature_batch import ACROSOMES, THUMBNAILS, write_features
from lvqscope.workfiles.segments import read_segments

_THUMBNAIL_QUALITY = 60


def measure_batch(
    *,
    segments: Path,
    detectors: Path,
    model: Path | None = None,
    to_features: Path,
    folder: Path,
    reading: Reading,
    preset: str,
    components: Sequence[str],
) -> None:
    length = read_detectors(detectors).final.object_length
    shape, span = PRESETS[preset].thumbnail_shape, PRESETS[preset].thumbnail_span * length
    components = list(read_model(model).origin.columns) if model else components
    reader = FrameReader(folder, reading)

    def measure(pixels: Image, objects: Sequence[Detection]) -> dict[str, Array]:
        pictures = [jpeg(thumbnail(pixels, found, shape, span), _THUMBNAIL_QUALITY) for found in objects]
        acrosomes = np.full((len(objects), 2), np.nan, np.float32)
        if PRESETS[preset].has_acrosome:
            acrosomes[:] = measure_acrosomes(pixels, objects)
        extras = {THUMBNAILS: np.array(pictures, bytes), ACROSOMES: acrosomes}
        return rounded_features(pixels, objects, length, components) | extras

    measured = (
        run
        for frame in read_segments(segments, f"Measuring {folder}")
        if frame.accepted
        for run in measured_in_blocks(reader.lazy(frame.ref), frame.accepted, length, measure)
    )
    write_features(to_features, {name: COMPONENTS[name].columns for name in components}, measured)
