"""Labels as marks: where objects are, whatever their class."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef
from lvqscope.core.names import NOT_AN_OBJECT, Marked
from lvqscope.io.csv_out import map_text
from lvqscope.io.labels import read_labels
from lvqscope.io.spelling import folded


def read_marks(path: Path, frames: Path, keep: Sequence[str], marked: Marked | None) -> pd.DataFrame:
    """Those rows of `read_labels` that lie in frames in which every object is marked."""
    labels = read_labels(path, frames, keep, marked)
    return labels[labels["in_full"]]


def marks_by_frame(labels: pd.DataFrame) -> dict[FrameRef, list[Mark]]:
    """For each frame with labels, the places that hold an object, from the top down and each once."""
    frames = labels[["image", "page"]].drop_duplicates().sort_values(["image", "page"])
    marks: dict[tuple[str, int], list[Mark]] = {frame: [] for frame in frames.itertuples(False, None)}
    places = _of_objects(labels).drop_duplicates(["image", "page", "x", "y"]).sort_values(["y", "x"])
    for image, page, x, y, shape in places[["image", "page", "x", "y", "shape"]].itertuples(False, None):
        marks[image, page].append(shape if isinstance(shape, Mark) else Mark(x, y))
    return {FrameRef(*frame): found for frame, found in marks.items()}


def class_names(labels: pd.DataFrame) -> set[str]:
    """In a form that is the same for every spelling."""
    return {folded(label) for label in _of_objects(labels)["label"].unique() if label}


def geometry(labels: pd.DataFrame) -> str:
    """A digest of the marks, to which neither their classes nor their order make a difference."""
    digest = hashlib.sha256()
    for frame, marks in marks_by_frame(labels).items():
        digest.update(repr((frame, [(mark.x, mark.y, mark.box) for mark in marks])).encode())
        for outline in (mark.outline for mark in marks if mark.outline is not None):
            digest.update(outline.tobytes())
    return digest.hexdigest()[:20]


def _of_objects(labels: pd.DataFrame) -> pd.DataFrame:
    denied = map_text(labels["label"], folded) == folded(NOT_AN_OBJECT)
    return labels[~denied & np.isfinite(labels["x"])]
