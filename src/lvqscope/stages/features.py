"""Measure the accepted objects of one batch."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.features.catalogue import COMPONENTS
from lvqscope.features.extract import extract
from lvqscope.formats.calibration import read_calibration
from lvqscope.formats.feature_batch import write_features
from lvqscope.formats.images import read_pages
from lvqscope.formats.model import read_model
from lvqscope.formats.pictures import jpeg
from lvqscope.formats.segments import read_segments
from lvqscope.imaging.windows import thumbnail
from lvqscope.stages.job import progress


def measure(
    output: Path,
    segments: Path,
    calibration_file: Path,
    model: Path | None,
    *,
    folder: str,
    components: Sequence[str],
) -> None:
    calibration = read_calibration(calibration_file)
    components = list(read_model(model).origin.columns) if model else components
    columns = {name: COMPONENTS[name].columns for name in components}
    files = [
        list(pages) for _, pages in itertools.groupby(read_segments(segments), lambda frame: frame.image)
    ]
    count = sum(detection.accepted for pages in files for frame in pages for detection in frame.detections)

    features = {name: np.empty((count, len(names)), np.float32) for name, names in columns.items()}
    thumbnails: list[bytes] = []
    for pages in progress(files, f"Measuring {folder}"):
        for frame, pixels in zip(pages, read_pages(Path(folder, pages[0].image)), strict=True):
            if accepted := [detection for detection in frame.detections if detection.accepted]:
                rows = slice(len(thumbnails), len(thumbnails) + len(accepted))
                for name, matrix in extract(pixels, accepted, calibration, components).items():
                    features[name][rows] = matrix
                thumbnails += [jpeg(thumbnail(pixels, detection, calibration)) for detection in accepted]
    write_features(output, features, columns, thumbnails)
