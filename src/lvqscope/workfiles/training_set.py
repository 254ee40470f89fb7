"""The `TrainingSet`, field by field."""

from dataclasses import fields
from pathlib import Path

from lvqscope.core.arrays import Array, prefixed
from lvqscope.evaluation.training_set import TrainingSet
from lvqscope.workfiles.packed import PackedArchive, write_packed


def write_training_set(path: Path, data: TrainingSet) -> None:
    entries = {field.name: getattr(data, field.name) for field in fields(data)}
    write_packed(path, prefixed("features", entries.pop("features")) | entries)


def read_training_set(path: Path) -> TrainingSet:
    with PackedArchive(path) as archive:
        arrays = {field.name: archive[field.name] for field in fields(TrainingSet) if field.type is Array}
        return TrainingSet(
            archive.below("features"), archive.value("classes"), archive.value("unit"), **arrays
        )
