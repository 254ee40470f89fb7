"""From a data set's results to what the page offers."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

import pandas as pd

from lvqscope.api.object_labels import object_labels, without_sole_class
from lvqscope.core.detection import Detection
from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef
from lvqscope.models.settings import ClassifierSettings
from lvqscope.store import ObjectStore
from lvqscope.ui.page.gallery import Frames, Gallery, Results
from lvqscope.workfiles.detectors import read_detectors
from lvqscope.workfiles.places import (
    CHOSEN_DETECTORS,
    LABELLED_BATCH,
    PREDICTIONS,
    SEGMENTS,
    SURVEYED_DETECTORS,
    WORKBOOK,
)
from lvqscope.workfiles.predictions import read_predictions
from lvqscope.workfiles.segments import read_columns, read_segments

_BATCHES_OF_OUTLINES = 4


def load_gallery(
    name: str,
    results: Path,
    folder: Path,
    own_labels: pd.DataFrame | None,
    training: ClassifierSettings,
    seed: int,
) -> Gallery:
    """The accepted objects of a data set whose features have been computed."""
    store = ObjectStore(results)
    if store.objects.empty:
        raise InputError(
            f"{folder}: no objects were found. Set `object_length` to an object's length in pixels."
        )
    labels = object_labels(store.found, None if own_labels is None else without_sole_class(own_labels))[0][
        "label"
    ]
    return Gallery(
        name=name,
        objects=store.objects,
        rejected=store.found[~store.found["accepted"]],
        features=store.features,
        own_labels=labels[labels != ""].to_dict(),
        folder=folder,
        thumbnail=store.thumbnail,
        seed=seed,
        training=training,
    )


def load_frames(
    results: Path, own_labels: pd.DataFrame | None, pixel_size: float | None, may_learn: bool
) -> Frames:
    store = ObjectStore(results)
    segments = [results / SEGMENTS.format(batch=batch) for batch in store.batches if batch != LABELLED_BATCH]
    # A run removes whichever of the two the config no longer makes.
    detectors = next(
        file for name in (CHOSEN_DETECTORS, SURVEYED_DETECTORS) if (file := results / name).exists()
    )
    images = store.images.assign(pixel_size=pixel_size) if pixel_size else store.images
    return Frames(images, _reader(segments), read_detectors(detectors), own_labels, may_learn)


def load_results(results: Path) -> Results | None:
    """None if the data set has no classes yet."""
    if not (results / PREDICTIONS).exists():
        return None
    return Results(read_predictions(results / PREDICTIONS), results / WORKBOOK)


def _reader(segments: Sequence[Path]) -> Callable[[FrameRef], Sequence[Detection]]:
    files = {image: file for file in segments for image in read_columns(file)[1]["image"].tolist()}

    @lru_cache(_BATCHES_OF_OUTLINES)
    def batch(file: Path) -> dict[tuple[str, int], list[Detection]]:
        return {(one.ref.image, one.ref.page): list(one.detections.values()) for one in read_segments(file)}

    return lambda frame: batch(files[frame.image])[frame.image, frame.page]
