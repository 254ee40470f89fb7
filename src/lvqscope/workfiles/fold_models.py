"""The classifiers that were trained without each fold."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lvqscope.api.model_file import classifier_arrays, classifier_from
from lvqscope.core.arrays import prefixed
from lvqscope.io.archive import Archive, write_archive
from lvqscope.models.interface import Classifier


def write_fold_models(path: Path, models: Mapping[int, Classifier]) -> None:
    entries = {"folds": list(models)}
    for fold, classifier in models.items():
        entries |= prefixed(str(fold), classifier_arrays(classifier))
    write_archive(path, entries)


def read_fold_models(paths: Sequence[Path]) -> Iterator[tuple[int, Classifier]]:
    for path in paths:
        with Archive(path) as archive:
            for fold in archive.value("folds"):
                yield fold, classifier_from(archive.below(str(fold)))
