"""From an object's components to one row of numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lvqscope.core.arrays import Array, Features
from lvqscope.core.errors import InputError


@dataclass(frozen=True)
class JoinedColumns:
    """The components side by side, with each picture folded along its long axis.

    An aligned object may lie either way up, so a picture and its mirror image must give the same row. The
    upper half of a folded picture holds the sums of mirrored pixels, and the lower half their absolute
    differences.
    """

    names: Array
    widths: Array
    picture_rows: Array
    """Zero for a component that is not a picture."""

    @classmethod
    def of(cls, features: Features, pictures: Mapping[str, tuple[int, int]]) -> "JoinedColumns":
        return cls(
            names=np.array(list(features), dtype=str),
            widths=np.array([matrix.shape[1] for matrix in features.values()]),
            picture_rows=np.array([pictures[name][0] if name in pictures else 0 for name in features]),
        )

    @property
    def spans(self) -> list[slice]:
        return [slice(*ends) for ends in pairwise([0, *np.cumsum(self.widths)])]

    @property
    def parts(self) -> list[slice]:
        """The runs of columns that get a weight each: a component, or one half of a folded picture."""
        folds = [
            span.start + width // rows * ((rows + 1) // 2)
            for span, width, rows in zip(self.spans, self.widths, self.picture_rows, strict=True)
            if rows
        ]
        return [slice(*ends) for ends in pairwise(sorted({0, *np.cumsum(self.widths), *folds}))]

    def count(self, features: Features) -> int:
        """The number of objects, after checking that `features` has every component at its width."""
        for name, width in zip(self.names, self.widths, strict=True):
            if name not in features or features[name].shape[1] != width:
                raise InputError(f"the model needs the feature component {name}, with {width} columns.")
        return len(features[self.names[0]])

    def joined(self, features: Features, rows: Array | slice) -> Array:
        """These rows of all components as one new matrix."""
        return np.hstack(
            [
                _folded(features[name][rows], height) if height else features[name][rows]
                for name, height in zip(self.names, self.picture_rows, strict=True)
            ],
            dtype=np.float32,
        )

    def by_component(self, per_column: Array) -> dict[str, Array]:
        """Amounts along the last axis, by input column. Mirrored pixels share theirs, so the sum is kept."""
        values = {}
        for name, span, height in zip(self.names, self.spans, self.picture_rows, strict=True):
            part = per_column[..., span]
            pictures = part.reshape(-1, height or 1, part.shape[-1] // (height or 1))
            values[str(name)] = ((pictures + pictures[:, ::-1]) / 2).reshape(part.shape)
        return values

    def parted(self, joined: Array) -> dict[str, Array]:
        """The inverse of `joined`. A folded picture comes back as its mean with its mirror image."""
        return {
            str(name): _unfolded(joined[:, span], height) if height else joined[:, span]
            for name, span, height in zip(self.names, self.spans, self.picture_rows, strict=True)
        }


def _unfolded(folded: Array, height: int) -> Array:
    rows = np.minimum(np.arange(height), np.arange(height)[::-1])
    return folded.reshape(len(folded), height, -1)[:, rows].reshape(folded.shape) / 2


def _folded(pixels: Array, height: int) -> Array:
    pictures = pixels.reshape(len(pixels), height, pixels.shape[1] // height)
    folded = pictures + pictures[:, ::-1]
    lower = slice((height + 1) // 2, None)
    folded[:, lower] = np.abs(pictures[:, lower] - pictures[:, ::-1][:, lower])
    return folded.reshape(pixels.shape)
