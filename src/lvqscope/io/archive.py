"""The pipeline's working files: arrays, tables and JSON values under names, in one .npz without pickle."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.lib.npyio import NpzFile

from lvqscope.core.arrays import Array, below
from lvqscope.io.atomic import replacing

if TYPE_CHECKING:
    import pandas as pd


def write_archive(path: Path, entries: Mapping[str, Any]) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(file, **as_arrays(entries))


def as_arrays(entries: Mapping[str, Any]) -> dict[str, Any]:
    """Arrays as they are, DataFrames by column, and the rest as JSON."""
    arrays: dict[str, Any] = {}
    for name, value in entries.items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        elif hasattr(value, "columns"):
            arrays |= _table_arrays(name, value)
        else:
            arrays[name] = _json_bytes(value)
    return arrays


class Archive:
    """An open archive. Entries are read when they are asked for."""

    def __init__(self, path: Path) -> None:
        self.arrays = NpzFile(path.open("rb"), own_fid=True, allow_pickle=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.arrays.close()

    def __getitem__(self, name: str) -> Array:
        return self.arrays[name]

    def below(self, prefix: str) -> dict[str, Array]:
        """The arrays stored under `prefix/`, by the rest of their names."""
        return below(prefix, self.arrays)

    def value(self, name: str) -> Any:
        return json.loads(self[name].tobytes())

    def table(self, name: str) -> "pd.DataFrame":
        import pandas as pd  # here, because the jobs that only classify need no tables

        columns = {}
        for column in self.value(name):
            values = self[f"{name}/{column}"]
            if f"{name}/{column}/words" in self.arrays:
                values = pd.Series(
                    np.array(self.value(f"{name}/{column}/words"), dtype=object)[values], dtype=object
                )
            columns[column] = values
        return pd.DataFrame(columns)


def _table_arrays(name: str, table: "pd.DataFrame") -> dict[str, Array]:
    arrays = {name: _json_bytes(list(table.columns))}
    for column, values in table.items():
        if values.dtype.kind in "biuf":
            arrays[f"{name}/{column}"] = values.to_numpy()
        else:
            # Each distinct text once: a million objects share a few thousand image names.
            codes, words = values.factorize(use_na_sentinel=False)
            arrays[f"{name}/{column}"] = codes.astype(np.int32)
            arrays[f"{name}/{column}/words"] = _json_bytes(words.tolist())
    return arrays


def _json_bytes(value: Any) -> Array:
    return np.frombuffer(json.dumps(value).encode(), dtype=np.uint8)
