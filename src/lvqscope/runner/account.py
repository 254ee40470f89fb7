"""An account of one run, kept up from Snakemake's events and the lines that its jobs print."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lvqscope.core.errors import PROBLEM_MARK
from lvqscope.core.progress import WARNING_MARK, progress_in
from lvqscope.core.wording import suggestion
from lvqscope.runner.steps import TARGETS, place_of, step_of
from lvqscope.workfiles.places import PAPER, REPORT, SUMMARY

_PAGES = {"write_report": REPORT, "write_paper": PAPER}
_BAD_OPTION = ": error: "
_UNKNOWN_TARGET = re.compile(r"No rule to produce (.+) \(if you")
_DETAILS = re.compile(r"\s*(sbatch call:|For further error details).*", re.DOTALL)


@dataclass(frozen=True)
class Progress:
    done: int
    total: int
    """Both in jobs, which differ in length. There are none until the run is planned."""
    step: str
    """Such as "boar: Finding objects". Empty until a job has started."""
    detail: str
    """How far a long job has come, such as "200 of 800". Mostly empty."""


@dataclass(frozen=True)
class Outcome:
    status: int
    """Snakemake's exit status: 0 for success."""
    problem: str
    """Why it failed, for the user. Empty after success."""
    summary: str
    """The result per sample with the warnings, or only the jobs' warnings if no report was asked for."""
    pages: list[Path]
    """The report and the papers' experiments, as far as they were asked for."""
    results: Path | None
    """None if no job could have run, as in a dry run. What Snakemake said is then the whole answer."""
    log: Path


@dataclass(frozen=True)
class _Failure:
    step: str
    log: Path
    message: str
    """The executor's, such as why a cluster has refused or ended the job. Mostly empty."""

    @property
    def logged(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace") if self.log.is_file() else ""


class Account:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._rules: list[str] = []
        self._running: dict[int, tuple[int, str]] = {}
        self._failed: dict[int, _Failure] = {}
        self._errors: list[str] = []
        self._results, self._executing = Path(), False
        self._done, self._total, self._step, self._detail = 0, 0, "", ""

    def add_line(self, line: str) -> None:
        self._lines.append(line)
        self._detail = progress_in(line) or self._detail

    def add_event(self, event: dict[str, Any]) -> None:
        match event:
            case {"kind": "executing"}:
                self._executing = True
            case {"kind": "results", "folder": folder}:
                self._results = Path(folder)
            case {"kind": "rules", "names": names}:
                self._rules = names
            case {"kind": "planned", "jobs": jobs} if self._executing:
                self._total = jobs
            case {"kind": "started", "job": job, "rule": rule, "dataset": dataset} if self._executing:
                self._running[job] = place_of(rule), step_of(rule, dataset)
            case {"kind": "finished", "job": job} if self._executing:
                self._running.pop(job, None)
                self._failed.pop(job, None)  # a later attempt has succeeded
                self._done, self._detail = self._done + 1, ""
            case {"kind": "failed", "job": job, "log": log, "message": message}:
                self._failed[job] = _Failure(self._running.pop(job, (0, ""))[1], Path(log), message)
            case {"kind": "error", "message": message}:
                self._errors.append(message)
        # The earliest, since a cluster's group of jobs is announced all at once.
        self._step = min(self._running.values(), default=(0, ""))[1] or self._step

    @property
    def progress(self) -> Progress:
        return Progress(self._done, self._total, self._step, self._detail)

    def outcome(self, status: int, log: Path) -> Outcome:
        results = self._results if self._executing else None
        if status or not results:
            return Outcome(status, self._problem(status) if status else "", "", [], results, log)
        pages = [results / page for rule, page in _PAGES.items() if rule in self._rules]
        if results / REPORT in pages:
            summary = (results / SUMMARY).read_text(encoding="utf-8")
        else:
            summary = "".join(dict.fromkeys(line for line in self._lines if line.startswith(WARNING_MARK)))
        return Outcome(status, "", summary.strip(), pages, results, log)

    def _problem(self, status: int) -> str:
        """What a job logged, or else what stopped the run before its jobs."""
        if self._failed:
            return _cause(list(self._failed.values()))
        if told_early := "".join(["\n", *self._lines]).partition(f"\n{PROBLEM_MARK}")[2]:
            return told_early.strip()
        if self._errors:
            if unknown := _UNKNOWN_TARGET.search(self._errors[0]):
                return (
                    f"`{unknown[1]}` is neither a YAML file nor a target. {suggestion(unknown[1], TARGETS)}"
                )
            return self._errors[0].strip()
        if status < 0:
            return f"The run was stopped by signal {-status}."
        said = "".join(self._lines)
        return said.rpartition(_BAD_OPTION)[2].strip()  # without the page of usage before it


def _cause(failures: list[_Failure]) -> str:
    """A cluster's group of jobs fails as a whole, so the one that has something to say counts."""
    if told := {failure.logged.partition(PROBLEM_MARK)[2].strip() for failure in failures} - {""}:
        return "\n".join(sorted(told))
    for failure in failures:
        if "Traceback" in failure.logged:
            error = failure.logged.strip().splitlines()[-1]
            return f"{failure.step} failed with {error}\nThe details are in {failure.log}."
    for failure in failures:
        if failure.message:
            return f"{failure.step}: {_DETAILS.sub('', failure.message)}"
    if started := [failure for failure in failures if failure.log.is_file()]:
        return f"{started[0].step} was stopped without a message. It may have run out of memory or time."
    return f"{failures[0].step} could not start."
