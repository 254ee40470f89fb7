"""An executor plugin for Snakemake, which gives jobs to workers where its own starts a script for each."""

import sys
from pathlib import Path
from threading import Condition, Thread

from snakemake_interface_executor_plugins.executors.base import SubmittedJobInfo
from snakemake_interface_executor_plugins.executors.real import RealExecutor
from snakemake_interface_executor_plugins.jobs import JobExecutorInterface
from snakemake_interface_executor_plugins.settings import CommonSettings, ExecMode

from lvqscope.planning.jobs import DECLARED
from lvqscope.runner.worker import Worker

_SECONDS_TO_START = 1
"""A new worker takes so long to be of use, so a job would rather wait this long for an old one."""

common_settings = CommonSettings(non_local_exec=False, implies_no_shared_fs=False, job_deploy_sources=False)


class Executor(RealExecutor):
    def __post_init__(self) -> None:
        self._threads: list[Thread] = []  # the scheduler starts no more at once than there are cores
        self._freed = Condition()
        self._workers: list[Worker] = []
        self._busy: set[Worker] = set()

    def run_job(self, job: JobExecutorInterface) -> None:
        submitted = SubmittedJobInfo(job)
        self.report_job_submission(submitted)
        self._threads.append(thread := Thread(target=self._run_and_report, args=[submitted]))
        thread.start()

    def _run_and_report(self, submitted: SubmittedJobInfo) -> None:
        try:
            succeeded = self._run(submitted.job)
        except Exception as error:  # or else the run would wait for ever
            self.report_job_error(submitted, str(error))
        else:
            (self.report_job_success if succeeded else self.report_job_error)(submitted)

    def _run(self, job: JobExecutorInterface) -> bool:
        """What scripts/run_stage.py does, after what Snakemake does before a script."""
        outputs, logs = list(map(Path, job.output)), list(map(Path, job.log))
        if not outputs:  # a rule that only names a target
            return True
        for file in outputs + logs:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink(missing_ok=True)
        worker = self._take_worker()
        try:
            return worker.run(DECLARED[outputs[0]], logs[0])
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
        for thread in self._threads:
            thread.join()
        for worker in self._workers:
            worker.close()

    def cancel(self) -> None:
        for worker in self._workers.copy():
            worker.kill()
        self.shutdown()

    # These three are for commands that start Snakemake again, which this executor never gives.

    @property
    def cores(self) -> int:
        return 1

    def get_exec_mode(self) -> ExecMode:
        return ExecMode.SUBPROCESS

    def get_python_executable(self) -> str:
        return sys.executable
