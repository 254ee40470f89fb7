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


def read_text(path: Path, most_megabytes: float) -> str:
    """The whole of a file that is no larger than that."""
    with open_text(path) as file:
        check_size(path, path.stat().st_size, most_megabytes)
        return file.read()


def check_size(path: Path, size: int, most_megabytes: float) -> None:
    if size > most_megabytes * 1e6:
        raise InputError(
            f"{path}: such a file can hold up to {most_megabytes:g} MB. Split it, or move it away."
        )
