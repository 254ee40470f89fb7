"""The objects on offer for labelling, and what the user has said about them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array, Features
from lvqscope.models.settings import ClassifierSettings

Chosen: TypeAlias = Literal["random", "varied", "uncertain", "review", "check"]

_MOST_LEARNED = 10_000  # bounds the memory and the time of a refit


class Answer(NamedTuple):
    label: str
    """Empty if the object was skipped."""
    chosen: str
    """Why the page asked; empty for a label that was made elsewhere."""


Answers: TypeAlias = Mapping[int, Answer]
"""By row of the gallery, oldest first."""


def labelled(answers: Answers) -> tuple[Array, Array]:
    """The rows that the page learns from, oldest first, and their labels."""
    rows = [row for row, answer in answers.items() if answer.label][-_MOST_LEARNED:]
    return np.array(rows, dtype=int), np.array([answers[row].label for row in rows], dtype=str)


@dataclass(frozen=True)
class Gallery:
    name: str
    objects: pd.DataFrame
    """image, page, x, y, length, width, angle, accepted, reason; the index counts rows from zero."""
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
