"""A table on disk that other tabs, other servers and the user's editor may change at any time."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from lvqscope.core.errors import InputError

_DECIMALS = 3  # a spreadsheet may round what it saves


class ConflictError(Exception):
    """What a tab asks for rests on something that has changed since."""


class Edit(NamedTuple):
    removed: pd.DataFrame
    added: pd.DataFrame


class SharedTable:
    """Edits stay in memory until `save`. For one thread at a time."""

    def __init__(
        self,
        path: Path,
        empty: pd.DataFrame,
        identity: Sequence[str],
        read: Callable[[Path], pd.DataFrame],
        write: Callable[[Path, pd.DataFrame], None],
        append: Callable[[Path, pd.DataFrame, bytes], None] | None = None,
    ) -> None:
        """Lines that agree in the columns of `identity` are the same line.

        `append` writes some lines after the bytes of the others, which spares a long table its formatting.
        """
        self.path = path
        self.content: bytes | None = None
        self._empty, self._identity, self._read, self._write = empty, list(identity), read, write
        self._saved = self._lines = empty
        self._append = append
        self._own_content: bytes | None = None
        """As this table wrote it. Lines may follow only that, as an editor saves in its own way."""
        self._only_grown = True

    def lines(self) -> pd.DataFrame:
        """The same table is returned for as long as nothing changes."""
        if self._lines is not self._saved:
            return self._lines
        # Times and sizes can miss a change, on a network drive above all; the bytes cannot.
        try:
            content = self.path.read_bytes()
        except FileNotFoundError:
            content = None
        except OSError as error:
            raise InputError(f"{self.path}: cannot read this file ({error.strerror}).") from error
        if content != self.content:
            lines = self._empty if content is None else self._read(self.path).reset_index(drop=True)
            self._saved = self._lines = lines
            self.content = content
        return self._lines

    def replace(self, removed: pd.DataFrame, added: pd.DataFrame | None = None) -> Edit:
        """`removed` are some of the present `lines`."""
        kept = self._lines.drop(removed.index) if len(removed) else self._lines
        added = removed.iloc[:0] if added is None else added
        # The other lines keep their index, so that what was read before this edit can still be removed.
        first = int(self._lines.index.max()) + 1 if len(self._lines) else 0
        added = added.set_axis(range(first, first + len(added)))
        parts = [part for part in (kept, added) if len(part)] or [kept]
        columns = list(dict.fromkeys([*kept.columns, *added.columns]))
        self._only_grown &= removed.empty and len(columns) == len(kept.columns)
        self._lines = pd.concat(parts).reindex(columns=columns)
        return Edit(removed, added)

    def revert(self, edit: Edit) -> None:
        lines = self.lines()
        own = self._keys(lines).isin(self._keys(edit.added))
        if own.sum() < len(edit.added):
            raise ConflictError("That has been changed since, in another tab or in the file, so it stays.")
        self.replace(lines[own], edit.removed)

    def save(self) -> None:
        if self._lines is self._saved:
            return
        if self._append and self._only_grown and self.content and self.content == self._own_content:
            self._append(self.path, self._lines.iloc[len(self._saved) :], self.content)
        else:
            self._write(self.path, self._lines)
        self._saved, self._only_grown = self._lines, True
        self.content = self._own_content = self.path.read_bytes()

    def discard(self) -> None:
        self._lines, self._only_grown = self._saved, True

    def _keys(self, lines: pd.DataFrame) -> pd.Series:
        """Repeated lines are told apart by their number."""
        cells = lines[self._identity].round(_DECIMALS).itertuples(False, None)
        keys = pd.Series(list(map(repr, cells)), lines.index, object)
        return keys + keys.groupby(keys).cumcount().map(str).astype(object)
