"""The classifiers that were trained without each fold, with their errors."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lvqscope.api.model import Trained
from lvqscope.api.model_file import trained_arrays, trained_from
from lvqscope.core.arrays import prefixed
from lvqscope.io.archive import Archive, write_archive


def write_fold_models(path: Path, models: Mapping[int, Trained]) -> None:
    entries = {"folds": list(models)}
    for fold, trained in models.items():
        entries |= prefixed(str(fold), trained_arrays(trained))
    write_archive(path, entries)


def read_fold_models(paths: Sequence[Path]) -> Iterator[tuple[int, Trained]]:
    for path in paths:
        with Archive(path) as archive:
            for fold in archive.value("folds"):
                yield fold, trained_from(archive.below(str(fold)))
