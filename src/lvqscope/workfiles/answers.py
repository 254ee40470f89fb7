"""Each method's class codes for the training set, −1 where it gave none."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import numpy as np

from lvqscope.core.arrays import Array, prefixed
from lvqscope.io.archive import Archive, write_archive

Answers: TypeAlias = Mapping[str, Array]


def write_answers(path: Path, held_out: Answers, paper: Answers | None = None) -> None:
    write_archive(path, prefixed("held_out", held_out) | prefixed("paper", paper or {}))


def read_answers(paths: Iterable[Path], protocol: str) -> dict[str, Array]:
    """By method. Files that each answered for some of the folds are put together."""
    answers: dict[str, Array] = {}
    for path in paths:
        with Archive(path) as archive:
            for method, codes in archive.below(protocol).items():
                answers[method] = np.maximum(codes, answers.get(method, -1))
    return answers
