"""Measure the accepted objects of one batch."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.model_file import read_model
from lvqscope.core.progress import progress
from lvqscope.core.windows import thumbnail
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.extract import extract
from lvqscope.io.images import read_frames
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
    preset: str,
    components: Sequence[str],
) -> None:
    length = read_detectors(detectors).final.object_length
    shape, span = PRESETS[preset].thumbnail_shape, PRESETS[preset].thumbnail_span * length
    components = list(read_model(model).origin.columns) if model else components
    columns = {name: COMPONENTS[name].columns for name in components}
    files = [
        (image, {frame.ref.page: frame.accepted for frame in frames})
        for image, frames in itertools.groupby(read_segments(segments), lambda frame: frame.ref.image)
    ]
    count = sum(len(accepted) for _, pages in files for accepted in pages.values())

    features = {name: np.empty((count, len(names)), np.float32) for name, names in columns.items()}
    acrosomes = np.full((count, 2), np.nan, np.float32)
    thumbnails: list[bytes] = []
    for image, pages in progress(files, f"Measuring {folder}"):
        for ref, pixels in read_frames(folder, image):
            if accepted := pages.get(ref.page):
                rows = slice(len(thumbnails), len(thumbnails) + len(accepted))
                for name, matrix in extract(pixels, accepted, length, components).items():
                    features[name][rows] = matrix
                if PRESETS[preset].has_acrosome:
                    acrosomes[rows] = measure_acrosomes(pixels, accepted)
                thumbnails += [jpeg(thumbnail(pixels, found, shape, span)) for found in accepted]
    write_features(to_features, features, columns, thumbnails, acrosomes)
