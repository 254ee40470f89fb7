"""Fingerprints of content. A file's date, size and path say nothing here, except that it need not be read."""

import hashlib
import json
import time
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

MISSING = "missing"
_SETTLED_NANOSECONDS = 2 * 10**9
"""File systems date changes this coarsely, so a younger file may change again and keep its date."""


def digest(value: Any) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:20]


class Digests:
    """Reads each file once for as long as it is the same file and nothing has written to it."""

    def __init__(self, known: Mapping[str, Any] | None = None) -> None:
        self.known = dict(known or {})
        self.used: dict[str, Any] = {}
        """The part of `known` that is worth keeping for the next run."""

    def of(self, file: Path) -> str:
        try:
            return self.derived(file, _content_digest)
        except OSError:
            return MISSING  # the job that reads it will say what is wrong

    def derived(self, file: Path, compute: Callable[[Path], Any]) -> Any:
        """`compute(file)`, which must depend on the content alone, and be a value that JSON can hold."""
        facts = file.stat()
        # Unlike the other date, ctime cannot be set back, and a swapped or restored file has another inode.
        key = f"{compute.__name__} {facts.st_ino} {facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
        if key not in self.known:
            settled = time.time_ns() - max(facts.st_ctime_ns, facts.st_mtime_ns) > _SETTLED_NANOSECONDS
            value = compute(file)
            if not (settled and facts.st_ino):
                return value
            self.known[key] = value
        self.used[key] = self.known[key]
        return self.used[key]


def _content_digest(file: Path) -> str:
    if file.suffix == ".npz":
        # An archive lists a checksum for each entry, which spares reading gigabytes of features.
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return digest([(entry.filename, entry.file_size, entry.CRC) for entry in archive.infolist()])
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:20]
