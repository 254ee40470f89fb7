"""All that the page keeps on disk, and edits of it that can be taken back."""

import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from filelock import FileLock

from lvqscope.core.errors import InputError
from lvqscope.io.corrections import CORRECTION_COLUMNS, no_corrections, read_corrections
from lvqscope.io.csv_out import write_csv
from lvqscope.io.images import FrameReader
from lvqscope.ui.page.class_keys import NO_CLASSES, read_classes
from lvqscope.ui.page.gallery import Gallery
from lvqscope.ui.page.label_file import label_table
from lvqscope.ui.page.shared_table import ConflictError, Edit, SharedTable
from lvqscope.workfiles.checks import CHECK_COLUMNS, read_checks, write_checks

_LOCK_SECONDS = 5
_MOST_UNDONE = 2_000


class Files(NamedTuple):
    """They lie in one folder."""

    labels: Path
    corrections: Path
    classes: Path
    checks: Path

    def require_writable(self) -> None:
        folder = self.labels.parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise InputError(
                f"Cannot save labels in {folder} ({error.strerror}). Make that folder writable, or give the "
                "data set a `page_labels` file somewhere else."
            ) from error


@dataclass
class Change:
    """One action of the user."""

    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    edits: list[tuple[SharedTable, Edit]] = field(default_factory=list)

    def replace(self, table: SharedTable, removed: pd.DataFrame, added: pd.DataFrame | None = None) -> None:
        if len(removed) or (added is not None and len(added)):
            self.edits.append((table, table.replace(removed, added)))

    def add(self, table: SharedTable, added: pd.DataFrame) -> None:
        self.replace(table, table.lines().iloc[:0], added)


class Records:
    """Read the tables under `lock`, and edit them within `changing`."""

    def __init__(self, files: Files, gallery: Gallery) -> None:
        self.labels = label_table(files.labels, gallery)

        def read(path: Path) -> pd.DataFrame:
            return read_corrections(path, FrameReader(gallery.folder, gallery.reading))

        self.corrections = SharedTable(
            files.corrections, no_corrections(), list(CORRECTION_COLUMNS), read, _write, _write
        )
        self.classes = SharedTable(files.classes, NO_CLASSES, list(NO_CLASSES), read_classes, _write)
        self.checks = SharedTable(
            files.checks, pd.DataFrame(columns=CHECK_COLUMNS), CHECK_COLUMNS, read_checks, write_checks
        )
        self.lock = threading.RLock()
        # The system lets go of this lock when its holder dies, so a killed server blocks nobody.
        self._file_lock = FileLock(
            files.labels.with_name(f".{files.labels.name}.lock"), timeout=_LOCK_SECONDS
        )
        self._changes: dict[str, Change] = {}

    def contents(self) -> list[bytes | None]:
        """Of the files that a run reads."""
        with self.lock:
            tables = self.labels, self.corrections, self.checks
            for table in tables:
                table.lines()
            return [table.content for table in tables]

    @contextmanager
    def changing(self) -> Iterator[Change]:
        """When the block ends, its edits are on disk."""
        change, tables = Change(), (self.corrections, self.labels, self.classes, self.checks)
        with self.lock:
            try:
                self.labels.path.parent.mkdir(parents=True, exist_ok=True)
                with self._file_lock:
                    yield change
                    for table in tables:
                        table.save()
            except OSError as error:  # the lock's timeout is one too
                raise InputError(f"{self.labels.path}: cannot save ({error}).") from error
            finally:
                for table in tables:
                    table.discard()
            self._changes[change.token] = change
            if len(self._changes) > _MOST_UNDONE:
                del self._changes[next(iter(self._changes))]

    def undo(self, token: str) -> None:
        """Refused if anything that the change wrote has been changed again."""
        with self.changing():
            if token not in self._changes:
                raise ConflictError("That was too long ago to be undone.")
            for table, edit in reversed(self._changes[token].edits):
                table.revert(edit)
        self._changes.pop(token, None)


def _write(path: Path, lines: pd.DataFrame, start: bytes = b"") -> None:
    write_csv(lines, path, start)
