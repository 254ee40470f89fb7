"""Turn a user's feature table into objects and features, as if it had been segmented and measured."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.errors import InputError
from lvqscope.formats.feature_batch import write_features
from lvqscope.formats.feature_table import read_feature_table
from lvqscope.formats.model import read_model
from lvqscope.formats.object_index import IMAGE_COLUMNS, write_objects
from lvqscope.formats.segments import MEASURES
from lvqscope.names import TABLE_COMPONENT
from lvqscope.stages.job import log


def import_table(
    results: Path,
    features_file: Path,
    model: Path | None,
    *,
    file: str,
    label: str | None,
    sample: str | None,
    ignore: Sequence[str],
) -> None:
    table = read_feature_table(Path(file), label, sample, ignore, _model_columns(model) if model else None)
    for note in table.notes:
        log.info("%s", note)
    rows = np.arange(len(table.values))
    objects = pd.DataFrame(
        {
            "object_id": (rows + 1).astype(str),
            "sample": pd.Series(table.samples).replace("", Path(file).stem),
            "image": "",
            "page": 1,
            **dict.fromkeys(MEASURES, np.nan),
            "accepted": True,
            "reason": "",
            "label": table.labels,
            "content": pd.util.hash_pandas_object(pd.DataFrame(table.values), index=False).to_numpy(),
            "frame": rows,
            "batch": 0,
            "slot": rows,
        }
    )
    write_features(
        features_file,
        {TABLE_COMPONENT: table.values},
        {TABLE_COMPONENT: list(table.columns)},
        [b""] * len(rows),
    )
    write_objects(results, objects, pd.DataFrame(columns=IMAGE_COLUMNS), [features_file.stem], table.notes)


def _model_columns(model: Path) -> list[str]:
    columns = read_model(model).origin.columns
    if TABLE_COMPONENT not in columns:
        raise InputError(f"{model} was trained on images, so it cannot classify a feature table.")
    return columns[TABLE_COMPONENT]
