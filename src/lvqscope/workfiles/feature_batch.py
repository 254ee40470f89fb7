"""One batch of features: a matrix for each component, the columns' names, and a thumbnail for each row."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from lvqscope.core.arrays import Array, Features, prefixed
from lvqscope.io.archive import Archive, write_archive


def write_features(
    path: Path,
    features: Features,
    columns: Mapping[str, Sequence[str]],
    thumbnails: Sequence[bytes],
    acrosomes: Array | None = None,
) -> None:
    """`acrosomes` is as `measure_acrosomes` gives it. The rows of a table have none."""
    entries = {"columns": columns, "thumbnails": np.array(thumbnails, dtype=bytes), "acrosomes": acrosomes}
    write_archive(path, entries | prefixed("features", features))


def read_features(path: Path, components: Sequence[str]) -> Features:
    with Archive(path) as archive:
        return {name: archive[f"features/{name}"] for name in components}


def read_column_names(path: Path) -> dict[str, list[str]]:
    with Archive(path) as archive:
        return archive.value("columns")


def read_thumbnails(path: Path) -> Array:
    with Archive(path) as archive:
        return archive["thumbnails"]


def read_acrosomes(path: Path) -> Array:
    with Archive(path) as archive:
        return archive["acrosomes"]
