"""A data set's objects with their features and outlines, read a batch at a time."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array, Features
from lvqscope.core.detection import OUTLINE_POINTS
from lvqscope.workfiles.feature_batch import read_acrosomes, read_column_names, read_features, read_thumbnails
from lvqscope.workfiles.object_index import read_index
from lvqscope.workfiles.packed import PART
from lvqscope.workfiles.segments import read_outlines

_OUTLINES_AT_ONCE = 50_000
_PARTS_OF_THUMBNAILS = 100


class StoredObjects:
    """`found` lists all objects and `images` the frames. `objects` lists the accepted ones, in the order of
    objects.csv, and the methods take rows of it.
    """

    def __init__(self, index: Path, features: Sequence[Path] = (), segments: Sequence[Path] = ()) -> None:
        """`features` and `segments` have a file for each batch, or none if they are not needed."""
        self.found, self.images, self.batches, self.notes = read_index(index)
        self._features, self._segments = features, segments
        self._thumbnails = lru_cache(_PARTS_OF_THUMBNAILS)(read_thumbnails)
        accepted = self.found["accepted"]
        self.objects = self.found if accepted.all() else self.found[accepted].reset_index(drop=True)

    @cached_property
    def columns(self) -> dict[str, list[str]]:
        """The names of each component's columns."""
        return read_column_names(self._features[0])

    @property
    def components(self) -> tuple[str, ...]:
        return tuple(self.columns)

    def features(self, rows: Sequence[int] | Array, components: Sequence[str] | None = None) -> Features:
        names = components or self.components
        features = {name: np.empty((len(rows), len(self.columns[name])), np.float32) for name in names}
        for batch, places, slots in self.by_batch(rows):
            for name, matrix in read_features(self._features[batch], names, slots).items():
                features[name][places] = matrix
        return features

    def thumbnails(self, rows: Sequence[int] | Array) -> list[bytes]:
        """Each object as a small, aligned JPEG; empty for the rows of a table."""
        pictures = {row: self.thumbnail(row) for row in sorted(rows)}  # neighbours are stored together
        return [pictures[row] for row in rows]

    def thumbnail(self, row: int) -> bytes:
        part, place = divmod(self.objects["slot"].iat[row], PART)
        return bytes(self._thumbnails(self._features[self.objects["batch"].iat[row]], part)[place])

    def acrosomes(self) -> Array:
        """Of all `objects`, as `measure_acrosomes` gives them."""
        measured = np.empty((len(self.objects), 2), np.float32)
        for batch, places, slots in self.by_batch(np.arange(len(measured))):
            measured[places] = read_acrosomes(self._features[batch], slots)
        return measured

    def outlines(self, found: pd.DataFrame) -> Array:
        """The outlines of some rows of `found` or `objects`."""
        outlines = np.empty((len(found), OUTLINE_POINTS, 2), np.float32)
        for batch, places in found.groupby("batch").indices.items():
            # In runs, since a long video is one batch, and reading makes copies.
            for run in np.array_split(places, len(places) // _OUTLINES_AT_ONCE + 1):
                outlines[run] = read_outlines(self._segments[batch], found["detection"].to_numpy()[run])
        return outlines

    def by_image(self, found: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Array]]:
        """Each image's part of some rows of `found` or `objects`, with their outlines."""
        firsts = pd.Series(np.arange(len(found))).groupby(found["image"].to_numpy()).transform("min")
        for _, chunk in found.groupby(firsts.to_numpy() // _OUTLINES_AT_ONCE):
            chunk = chunk.sort_values("image", kind="stable")
            outlines = self.outlines(chunk)
            for places in chunk.groupby("image").indices.values():
                own = slice(places[0], places[-1] + 1)  # a view, as one video may have all the outlines
                yield chunk.iloc[own], outlines[own]

    def by_batch(self, rows: Sequence[int] | Array) -> Iterator[tuple[int, Array, Array]]:
        """Each batch that holds some of `rows`, with their places in `rows` and their slots in the batch."""
        rows = np.asarray(rows, dtype=np.intp)
        batches, slots = self.objects["batch"].to_numpy()[rows], self.objects["slot"].to_numpy()[rows]
        for batch, places in pd.Series(batches).groupby(batches).indices.items():
            yield batch, places, slots[places]
