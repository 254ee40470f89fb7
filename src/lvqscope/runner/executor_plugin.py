"""An executor plugin for Snakemake, which gives jobs to workers where its own starts a script for each."""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Condition
from typing import Any

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.real import RealExecutor
from snakemake_interface_executor_plugins.settings import CommonSettings, ExecMode

from lvqscope.runner.worker import Worker

_SECONDS_TO_START = 1
"""A new worker takes so long to be of use, so a job would rather wait this long for an old one."""

common_settings = CommonSettings(non_local_exec=False, implies_no_shared_fs=False, job_deploy_sources=False)


class Executor(RealExecutor):
    def __post_init__(self) -> None:
        self._threads = ThreadPoolExecutor(self.cores)
        self._freed = Condition()
        self._workers: list[Worker] = []
        self._busy: set[Worker] = set()

    @property
    def cores(self) -> int:
        return self.workflow.resource_settings.cores

    def run_job(self, job: Any) -> None:
        submitted = SubmittedJobInfo(job)
        self.report_job_submission(submitted)
        self._threads.submit(self._run_and_report, submitted)

    def _run_and_report(self, submitted: SubmittedJobInfo) -> None:
        try:
            succeeded = self._run(submitted.job)
        except Exception as error:  # or else the run would wait for ever
            self.report_job_error(submitted, str(error))
        else:
            (self.report_job_success if succeeded else self.report_job_error)(submitted)

    def _run(self, job: Any) -> bool:
        """What scripts/run_stage.py does, after what Snakemake does before a script."""
        if not job.output:  # a rule that only names a target
            return True
        for file in map(Path, [*job.output, *job.log]):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)
        worker = self._take_worker()
        try:
            return worker.run(
                job.params.job, {name: str(f) for name, f in job.output.items()}, str(job.log[0])
            )
        finally:
            with self._freed:
                self._busy.remove(worker)
                if not worker.is_open:
                    self._workers.remove(worker)
                self._freed.notify()

    def _take_worker(self) -> Worker:
        """The oldest that is idle, since it has loaded the most."""
        with self._freed:
            self._freed.wait_for(lambda: len(self._busy) < max(len(self._workers), 1), _SECONDS_TO_START)
            if self._busy.issuperset(self._workers):
                self._workers.append(Worker())
            self._busy.add(worker := next(one for one in self._workers if one not in self._busy))
            return worker

    def shutdown(self) -> None:
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def cancel(self) -> None:
        for worker in self._workers.copy():
            worker.kill()
        self.shutdown()

    # These two are for commands that start Snakemake again, which this executor never gives.

    def get_exec_mode(self) -> ExecMode:
        return ExecMode.SUBPROCESS

    def get_python_executable(self) -> str:
        return sys.executable
