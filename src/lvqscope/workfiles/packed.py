"""Archives of packed arrays, for the working files that grow with the number of objects.

Arrays with a row for each object may be appended and read in parts, so that no job holds all of them.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from types import EllipsisType
from typing import Any
from zipfile import ZipFile, ZipInfo

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.errors import InputError
from lvqscope.io.archive import Archive, as_arrays
from lvqscope.io.atomic import replacing
from lvqscope.workfiles.packing import FixedPoint, pack, unpack

PART = 1024
"""Rows. To read one of them, the whole part is decompressed."""
_ROW_COUNT = "row_count"


class PackedWriter:
    def __init__(self, file: ZipFile, fixed: Mapping[str, FixedPoint]) -> None:
        self._file, self._fixed = file, fixed
        self._waiting: list[Mapping[str, Array]] = []
        self._appended = self._written = 0

    def write(self, entries: Mapping[str, Any]) -> None:
        """Whole entries, of the kinds that `write_archive` takes."""
        for name, array in as_arrays(entries).items():
            self._file.writestr(ZipInfo(name), pack(array))  # a ZipInfo has no date to change the digest

    def append(self, rows: Mapping[str, Array]) -> None:
        """Further rows, as many for each name."""
        self._waiting.append(rows)
        self._appended += len(next(iter(rows.values())))
        self._write_until(self._appended - self._appended % PART)

    def finish(self) -> None:
        self._write_until(self._appended)
        self.write({_ROW_COUNT: self._appended})

    def _write_until(self, end: int) -> None:
        if end == self._written:
            return
        rows = joined(self._waiting)
        for start in range(self._written, end, PART):
            for name, array in rows.items():
                packed = pack(array[:PART], self._fixed.get(name))
                self._file.writestr(ZipInfo(f"{name}/{start // PART}"), packed)
            rows = {name: array[PART:] for name, array in rows.items()}
        self._waiting, self._written = [rows], end


@contextmanager
def packing(path: Path, fixed: Mapping[str, FixedPoint]) -> Iterator[PackedWriter]:
    """`fixed` is for some of the names under which rows are appended."""
    with replacing(path) as temporary, ZipFile(temporary, "w") as file:
        yield (writer := PackedWriter(file, fixed))
        writer.finish()


def write_packed(path: Path, entries: Mapping[str, Any]) -> None:
    with packing(path, {}) as archive:
        archive.write(entries)


class PackedArchive(Archive):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if _ROW_COUNT not in self.arrays:
            self.arrays.close()
            raise InputError(f"{path} is from an earlier lvqscope. `lvqscope run` makes it anew.")

    def __getitem__(self, name: str) -> Array:
        return self._unpacked(name)

    def below(self, prefix: str) -> dict[str, Array]:
        start = f"{prefix}/"
        return {name.removeprefix(start): self[name] for name in self.arrays if name.startswith(start)}

    @cached_property
    def row_count(self) -> int:
        return self.value(_ROW_COUNT)

    def part(self, name: str, number: int) -> Array:
        return self[f"{name}/{number}"]

    def parts(self, name: str) -> Iterator[Array]:
        """All that was appended under `name`."""
        return (self.part(name, start // PART) for start in range(0, self.row_count, PART))

    def rows(self, name: str, rows: Array) -> Array:
        """One or more of the rows that were appended under `name`."""
        order = np.argsort(rows)
        parts, firsts = np.unique(rows[order] // PART, return_index=True)
        wanted = zip(parts, np.split(rows[order] % PART, firsts[1:]), strict=True)
        found = np.concatenate([self._unpacked(f"{name}/{part}", places) for part, places in wanted])
        return found[np.argsort(order)]

    def _unpacked(self, name: str, rows: Array | EllipsisType = ...) -> Array:
        return unpack(bytes(self.arrays[name]), rows)  # NumPy leaves an entry that is no .npy file as bytes


def joined(runs: Sequence[Mapping[str, Array]]) -> dict[str, Array]:
    return {name: np.concatenate([run[name] for run in runs]) for name in runs[0]}
