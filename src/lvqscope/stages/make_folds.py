"""Split the labelled objects into folds, and collect the training set."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.core.errors import InputError
from lvqscope.core.progress import log
from lvqscope.evaluation.splitting import split_objects
from lvqscope.io.csv_out import write_csv
from lvqscope.workfiles.folds import write_folds
from lvqscope.workfiles.object_labels import read_label_problems, read_object_labels
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.training_set import write_training_set


def make_folds(
    *,
    index: Path,
    labels: Path,
    features: Sequence[Path],
    to_table: Path,
    to_folds: Path,
    to_training_set: Path,
    name: str,
    count: int,
    one_class_will_do: bool,
    seed: int,
) -> None:
    store, given = StoredObjects(index, features), read_object_labels(labels)
    try:
        folds, data = split_objects(store.objects, given, store.features, count, seed, one_class_will_do)
    except InputError as error:
        unused = len(read_label_problems(labels))
        hint = f" {unused} labels could not be used: see label_problems.csv." if unused else ""
        raise InputError(f"{name}: {error}{hint}") from None
    log.info("%s: %d folds hold out whole %ss", name, folds.max() + 1, data.unit)
    write_csv(
        store.objects[["object_id"]].assign(fold=folds)[(given["label"] != "") & (folds >= 0)], to_table
    )
    write_folds(
        to_folds, folds, store.objects["batch"].to_numpy(), store.objects["slot"].to_numpy(), store.batches
    )
    write_training_set(to_training_set, data)
