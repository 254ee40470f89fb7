"""Read a data set's objects and features from its results, a batch at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.arrays import Array, Features
from lvqscope.formats.feature_batch import read_column_names, read_features, read_thumbnails
from lvqscope.formats.object_index import read_objects
from lvqscope.formats.segments import read_outlines


class ObjectStore:
    """The objects under `results/<dataset>`.

    `found` lists all of them and `images` the frames. `objects` lists the accepted ones, in the order of
    objects.csv, and the methods take rows of it.
    """

    def __init__(self, results: Path | str) -> None:
        self._work = Path(results) / "work"
        self.found, self.images, self.batches, self.notes = read_objects(Path(results))
        accepted = self.found["accepted"]
        self.objects = self.found if accepted.all() else self.found[accepted].reset_index(drop=True)

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """The names of each component's columns."""
        return read_column_names(self.file("features", 0))

    @property
    def components(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def features(self, rows: Sequence[int] | Array, components: Sequence[str] | None = None) -> Features:
        names = components or self.components
        features = {name: np.empty((len(rows), len(self.columns[name])), np.float32) for name in names}
        for batch, places, slots in self.by_batch(rows):
            for name, matrix in read_features(self.file("features", batch), names).items():
                features[name][places] = matrix[slots]
        return features

    def thumbnails(self, rows: Sequence[int] | Array) -> list[bytes]:
        """Each object as a small, aligned JPEG; empty for the rows of a table."""
        pictures = np.empty(len(rows), dtype=object)
        for batch, places, slots in self.by_batch(rows):
            pictures[places] = read_thumbnails(self.file("features", batch))[slots].tolist()
        return pictures.tolist()

    def outlines(self, found: pd.DataFrame) -> Array:
        """The outlines of some rows of `found` or `objects` that come from one image."""
        return read_outlines(self.file("segments", found["batch"].iloc[0]))[found["detection"].to_numpy()]

    def by_batch(self, rows: Sequence[int] | Array) -> Iterator[tuple[int, Array, Array]]:
        """Each batch that holds some of `rows`, with their places in `rows` and their slots in the batch."""
        rows = np.asarray(rows, dtype=np.intp)
        batches, slots = self.objects["batch"].to_numpy()[rows], self.objects["slot"].to_numpy()[rows]
        for batch, places in pd.Series(batches).groupby(batches).indices.items():
            yield batch, places, slots[places]

    def file(self, folder: str, batch: int) -> Path:
        return self._work / folder / f"{self.batches[batch]}.npz"
