"""A process that runs job after job, so that a small run loads its libraries and kernels only once."""

import gc
import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

from lvqscope.planning.jobs import Job
from lvqscope.stages.job import run_job

OBJECTS_BETWEEN_COLLECTIONS = 100_000
"""At Python's 700, a tenth of the time of the imports goes on looking for garbage."""
_THREAD_LIMITS = [f"{name}_NUM_THREADS" for name in ("OMP", "OPENBLAS", "MKL")] + ["VECLIB_MAXIMUM_THREADS"]
_LONG_JOB_SECONDS = 20
_MOST_BYTES = 500 * 2**20
"""After a longer or a larger job the process ends, since its memory is then worth more than its imports."""


class Worker:
    """The handle on such a process. A job that fails ends it, so that no other meets what it left behind."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_THREAD_LIMITS, "1"),
        )
        self.is_open = True

    def run(self, job: Job, log: Path) -> bool:
        """Whether the job has succeeded. Afterwards, the worker may no longer be open."""
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump((job, log), self._process.stdin)
            self._process.stdin.flush()
            succeeded, stays = True, pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError):
            succeeded = stays = False
        if not stays:
            self.close()
        return succeeded

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.is_open = False
        self._process.communicate()


def _serve() -> None:
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # what a library prints is no reply
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            job, log = pickle.load(sys.stdin.buffer)
            start = time.process_time()
            run_job(job, job.outputs, str(log), threads=1)
            was_short = time.process_time() - start < _LONG_JOB_SECONDS
            pickle.dump(was_short and psutil.Process().memory_info().rss < _MOST_BYTES, replies)


if __name__ == "__main__":
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    _serve()
    gc.freeze()  # or else the exit goes through every object
