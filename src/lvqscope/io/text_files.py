"""Users' text files, which are UTF-8 with or without a byte-order mark."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from lvqscope.core.errors import InputError


@contextmanager
def open_text(path: Path, errors: str = "strict") -> Iterator[TextIO]:
    """Open `path` with its line ends untouched. A failure to read it is an InputError."""
    try:
        with path.open(encoding="utf-8-sig", errors=errors, newline="") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(
            f'{path}: this is not UTF-8 text. Save it again as UTF-8 (in Excel: "CSV UTF-8" or .xlsx).'
        ) from error
    except OSError as error:
        raise InputError(f"{path}: cannot read this file ({error.strerror}).") from error
