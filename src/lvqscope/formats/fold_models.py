"""work/models/ and work/folds.npz: the model trained without each fold, and the fold of each object."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from lvqscope.arrays import Array
from lvqscope.classifier.model import PrototypeClassifier
from lvqscope.evaluation.error_model import ErrorModel
from lvqscope.formats.archive import Archive, prefixed, write_archive


def write_fold_model(folder: Path, fold: int, classifier: PrototypeClassifier, errors: ErrorModel) -> None:
    entries = prefixed("classifier", classifier.to_arrays()) | prefixed("errors", errors.to_arrays())
    write_archive(folder / f"{fold}.npz", entries)


def read_fold_models(folders: Sequence[Path]) -> Iterator[tuple[int, PrototypeClassifier, ErrorModel]]:
    for file in (file for folder in folders for file in sorted(folder.glob("[0-9]*.npz"))):
        with Archive(file) as archive:
            classifier = PrototypeClassifier.from_arrays(archive.below("classifier"))
            yield int(file.stem), classifier, ErrorModel.from_arrays(archive.below("errors"))


def read_folds(path: Path) -> Array:
    """The fold of each accepted object, or −1."""
    with Archive(path) as archive:
        return archive["fold"]


def read_batch_folds(path: Path, batch: str) -> Array:
    """The same for one batch, in the order of its features."""
    with Archive(path) as archive:
        inside = archive["batch"] == archive.value("batches").index(batch)
        return archive["fold"][inside][np.argsort(archive["slot"][inside])]
