"""Measure the accepted objects of one batch."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.model_file import read_model
from lvqscope.api.scans import close_ups
from lvqscope.core.progress import progress
from lvqscope.core.reading import Reading
from lvqscope.core.windows import thumbnail
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.extract import extract
from lvqscope.io.images import FrameReader
from lvqscope.io.pictures import jpeg
from lvqscope.presets import PRESETS
from lvqscope.quantify.acrosome import measure_acrosomes
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.feature_batch import write_features
from lvqscope.workfiles.segments import read_segments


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
    columns = {name: COMPONENTS[name].columns for name in components}
    frames = [frame for frame in read_segments(segments) if frame.accepted]
    count, reader = sum(len(frame.accepted) for frame in frames), FrameReader(folder, reading)

    features = {name: np.empty((count, len(names)), np.float32) for name, names in columns.items()}
    acrosomes = np.full((count, 2), np.nan, np.float32)
    thumbnails, first = [b""] * count, 0
    for frame in progress(frames, f"Measuring {folder}"):
        for places, pixels, objects in close_ups(reader.lazy(frame.ref), frame.accepted, length):
            rows = first + np.array(places)
            for name, matrix in extract(pixels, objects, length, components).items():
                features[name][rows] = matrix
            if PRESETS[preset].has_acrosome:
                acrosomes[rows] = measure_acrosomes(pixels, objects)
            for row, found in zip(rows, objects, strict=True):
                thumbnails[row] = jpeg(thumbnail(pixels, found, shape, span))
        first += len(frame.accepted)
    write_features(to_features, features, columns, thumbnails, acrosomes)
