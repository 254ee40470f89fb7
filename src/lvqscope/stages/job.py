"""What every job has around its stage: a log, a plain message for bad input, and a receipt."""

import logging
import os
import shutil
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from lvqscope.core.errors import PROBLEM_MARK, InputError
from lvqscope.core.progress import WARNING_MARK, log
from lvqscope.planning.digests import Digests
from lvqscope.planning.jobs import Job
from lvqscope.planning.receipts import Receipt, not_ours, receipt_file

_ORDER_ONLY = "after"
"""An input of this name must be current, but the stage finds it by a path in its settings."""


def run_job(job: Job, outputs: Mapping[str, str], log_file: str, threads: int) -> None:
    """Call the function that is named as the rule, with each input, `to_` each output, and each setting."""
    os.environ["OPENCV_FOR_THREADS_NUM"] = str(threads)  # Snakemake sets BLAS's limits, but not this one
    stage = getattr(import_module(f"lvqscope.stages.{job.rule}"), job.rule)
    with _logged(log_file), _drafts(job) as drafts:
        digests = Digests()
        origin = job.origin(digests)  # first, so that a file that changes meanwhile is read again next time
        inputs: dict[str, Any] = {
            name: Path(files) if isinstance(files, str) else list(map(Path, files))
            for name, files in job.inputs.items()
            if name != _ORDER_ONLY
        }
        to = {f"to_{name}": drafts / Path(file).relative_to(job.results) for name, file in outputs.items()}
        stage(**inputs, **to, **job.settings)
        _publish(job, drafts, origin, digests)


class _MarkedWarnings(logging.Formatter):
    """Marks those meant for the user, and not the libraries'."""

    def format(self, record: logging.LogRecord) -> str:
        is_for_user = record.levelno == logging.WARNING and record.name == log.name
        return (WARNING_MARK if is_for_user else "") + super().format(record)


@contextmanager
def _logged(log_file: str) -> Iterator[None]:
    to_file = logging.FileHandler(log_file, mode="w", encoding="utf-8", errors="backslashreplace")
    to_terminal = logging.StreamHandler()
    to_terminal.setLevel(logging.INFO)
    to_terminal.setFormatter(_MarkedWarnings())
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
    memory = f", {peak:.0f} MB at most" if (peak := peak_megabytes()) else ""
    log.debug("Done: %.2f s of processor time after the imports%s.", time.process_time() - start, memory)


def peak_megabytes() -> float:
    """Of this process so far, or 0 where the system does not say."""
    with suppress(ImportError):  # Windows has no such module
        import resource

        per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte
    return 0


@contextmanager
def _drafts(job: Job) -> Iterator[Path]:
    """An empty stand-in for the results folder, so that nothing appears there without its receipt."""
    folder = receipt_file(job.results, job.rule, job.wildcards).with_suffix(".partial")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _publish(job: Job, drafts: Path, origin: str, digests: Digests) -> None:
    """Move the drafts into place, and remove what the job's last run wrote besides."""
    files = sorted(file for file in drafts.rglob("*") if file.is_file())
    outputs = {file.relative_to(drafts).as_posix(): Digests().of(file) for file in files}
    last = Receipt.read(receipt_file(job.results, job.rule, job.wildcards)) or Receipt(job.rule, {}, "", {})
    own = last.own_files(job.results, Digests())
    for file in {job.results / name for name in outputs}.difference(own):
        if file.exists():
            raise not_ours(file)
    for file in own:
        file.unlink()
    history = {name: had for name, had in last.history().items() if name in outputs}
    Receipt(job.rule, job.wildcards, origin, outputs, history, digests.used).write(job.results)
    for name in outputs:
        (job.results / name).parent.mkdir(parents=True, exist_ok=True)
        (drafts / name).replace(job.results / name)
