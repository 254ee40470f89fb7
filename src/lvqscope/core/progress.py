"""The package's log, and lines in it that say how far long work has come."""

import logging
import time
from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 10

log = logging.getLogger("lvqscope")


def progress(items: Sequence[Item], work: str) -> Iterator[Item]:
    """Yield `items`, saying how far `work` has come whenever it takes long."""
    said = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - said > _SECONDS_BETWEEN_LINES:
            log.info("%s: %d of %d", work, done, len(items))
            said = time.monotonic()
        yield item
