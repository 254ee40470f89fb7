"""Turn a user's feature table into objects and features, as if it had been segmented and measured."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.applying import table_columns
from lvqscope.api.model_file import read_model
from lvqscope.api.object_tables import rows_as_objects
from lvqscope.core.errors import InputError
from lvqscope.core.names import TABLE_COMPONENT
from lvqscope.core.progress import log
from lvqscope.io.feature_table import read_feature_table
from lvqscope.workfiles.feature_batch import THUMBNAILS, write_features
from lvqscope.workfiles.object_index import write_index, write_object_tables
from lvqscope.workfiles.places import TABLE_BATCH


def import_table(
    *,
    model: Path | None = None,
    to_objects: Path,
    to_images: Path,
    to_index: Path,
    to_features: Path,
    file: Path,
    default_sample: str,
    label_column: str | None,
    sample_column: str | None,
    ignore_columns: Sequence[str],
    use_columns: Sequence[str] = (),
) -> None:
    columns = table_columns(read_model(model), model) if model else None
    table = read_feature_table(file, label_column, sample_column, ignore_columns, columns, use_columns)
    if not model and not any(table.labels):
        problem = f"{file}: no row has a class. Name their column with `label_column`, or give a `model`."
        raise InputError(" ".join([problem, *table.notes]))
    for note in table.notes:
        log.info("%s", note)
    objects, images = rows_as_objects(table, default_sample)
    rows = {TABLE_COMPONENT: table.values, THUMBNAILS: np.zeros(len(objects), "S1")}
    write_features(to_features, {TABLE_COMPONENT: table.columns}, [rows])
    write_object_tables(objects, images, to_objects, to_images)
    write_index(to_index, objects, images, [TABLE_BATCH], table.notes)
