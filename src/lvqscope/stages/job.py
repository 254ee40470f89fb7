"""What every job has around its work: a log, progress lines, and a plain message for bad input."""

import logging
import os
import resource
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from lvqscope.errors import PROBLEM_MARK, InputError

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 10

log = logging.getLogger("lvqscope")


@contextmanager
def job(log_file: str | Path, threads: int) -> Iterator[None]:
    """Send messages to the log file and the terminal, and keep OpenCV to `threads`."""
    os.environ["OPENCV_FOR_THREADS_NUM"] = str(threads)  # Snakemake sets BLAS's limits, but not this one
    to_file = logging.FileHandler(log_file, mode="w", encoding="utf-8", errors="backslashreplace")
    to_terminal = logging.StreamHandler()
    to_terminal.setLevel(logging.INFO)
    logging.basicConfig(format="%(message)s", handlers=[to_file, to_terminal], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.DEBUG)
    start = time.process_time()
    try:
        yield
    except (InputError, OSError) as error:
        log.error("%s%s", PROBLEM_MARK, error)
        sys.exit(1)
    except Exception:
        log.exception("The job failed.")
        sys.exit(1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    log.debug(
        "Done: %.2f s of processor time after the imports, %.0f MB at most.",
        time.process_time() - start,
        peak,
    )


def progress(items: Sequence[Item], work: str) -> Iterator[Item]:
    """Yield `items`, saying how far `work` has come whenever it takes long."""
    said = time.monotonic()
    for done, item in enumerate(items):
        if time.monotonic() - said > _SECONDS_BETWEEN_LINES:
            log.info("%s: %d of %d", work, done, len(items))
            said = time.monotonic()
        yield item


def optional(paths: Sequence[str]) -> Path | None:
    """The path of an input that a job may or may not have."""
    return Path(paths[0]) if paths else None
