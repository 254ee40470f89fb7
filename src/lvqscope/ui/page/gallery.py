"""The objects on offer for labelling, and what the user has said about them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lvqscope.api.detecting import Detectors
from lvqscope.api.prediction import Predictions
from lvqscope.core.arrays import Array, Features
from lvqscope.core.detection import Detection
from lvqscope.core.frames import FrameRef
from lvqscope.core.reading import AS_THE_FILE_SAYS, Reading
from lvqscope.models.settings import ClassifierSettings

Chosen: TypeAlias = Literal["random", "varied", "uncertain", "review", "check", "grid", "frame"]

_MOST_LEARNED = 10_000  # bounds the memory and the time of a refit


class Answer(NamedTuple):
    label: str
    """Empty if the object was skipped."""
    chosen: str
    """Why the page asked; empty for a label that was made elsewhere."""


Answers: TypeAlias = Mapping[int, Answer]
"""By row of the gallery, oldest first."""


NO_ANSWER = Answer("", "")


def labelled(answers: Answers) -> tuple[Array, Array]:
    """The rows that the page learns from, oldest first, and their labels."""
    rows = [row for row, answer in answers.items() if answer.label][-_MOST_LEARNED:]
    return np.array(rows, dtype=int), np.array([answers[row].label for row in rows], dtype=str)


@dataclass(frozen=True)
class Frames:
    """What it takes to show a data set's frames as the next run will see them."""

    images: pd.DataFrame
    """image, page, axes, sample, rows, columns, pixel_size; the index counts the frames from zero."""
    detected: Callable[[FrameRef], Sequence[Detection]]
    """A frame's objects before any label has changed them."""
    detectors: Detectors
    own_positions: pd.DataFrame | None
    """The user's own labels, as `read_positions` gives them."""
    may_learn: bool = True
    """Whether the config lets complete frames teach the detector."""


@dataclass(frozen=True)
class Results:
    predictions: Predictions
    workbook: Path


@dataclass(frozen=True)
class Gallery:
    name: str
    objects: pd.DataFrame
    """As `StoredObjects.objects`."""
    rejected: pd.DataFrame
    """Never offered, but a label on one of these must not pass to a neighbour."""
    features: Callable[[Array], Features]
    """Reads the features of some rows. It may be slow: no request waits for it."""
    own_labels: Mapping[int, str]
    """The labels that the user brought, by row."""
    folder: Path
    """What `image` is relative to."""
    thumbnail: Callable[[int], bytes]
    """A row's small JPEG."""
    seed: int
    training: ClassifierSettings = field(default_factory=ClassifierSettings)
    reading: Reading = AS_THE_FILE_SAYS
    frames: Frames | None = None
    """None for crops."""
    results: Results | None = None
    """Of the last run, if they were current when the gallery was loaded."""
    model_classes: Sequence[str] = ()
    """Those of the data set's `model`. With one, labels train nothing and the guesses are its answers."""
    not_counted: Sequence[str] = ()
