"""The base classifier's answers and the samples' frequencies, as fitted in each fold."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.core.arrays import Array, prefixed
from lvqscope.evaluation.base_answers import BaseAnswers
from lvqscope.io.archive import Archive, write_archive


def write_base_answers(path: Path, by_fold: Sequence[BaseAnswers]) -> None:
    entries: dict[str, Array] = {}
    for fold, answers in enumerate(by_fold):
        entries |= prefixed(str(fold), vars(answers))
    write_archive(path, entries)


def read_base_answers(path: Path, fold: int) -> BaseAnswers:
    with Archive(path) as archive:
        return BaseAnswers(**archive.below(str(fold)))
