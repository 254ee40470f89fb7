"""The package's log, and lines in it that say how far long work has come."""

import logging
import re
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

WARNING_MARK = "Warning: "
"""Stands before a warning in the terminal."""
_SECONDS_BETWEEN_LINES = 2
_PROGRESS_LINE = re.compile(r"[A-Z].*: (\d+ of \d+)\n?")

log = logging.getLogger("lvqscope")


def progress(items: Sequence[Item], work: str) -> Iterator[Item]:
    """Yield `items`, saying how far `work` has come whenever it takes long."""
    said = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - said > _SECONDS_BETWEEN_LINES:
            log.info("%s: %d of %d", work, done, len(items))
            said = time.monotonic()
        yield item


def progress_in(line: str) -> str:
    """Such as "200 of 800" if `progress` has written this line, and otherwise empty."""
    return written[1] if (written := _PROGRESS_LINE.fullmatch(line)) else ""
