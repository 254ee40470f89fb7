"""An account of one run, kept up from Snakemake's events and the lines that its jobs print."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lvqscope.core.errors import PROBLEM_MARK
from lvqscope.core.progress import WARNING_MARK, progress_in
from lvqscope.runner.steps import place_of, step_of
from lvqscope.workfiles.places import PAPER, REPORT, SUMMARY

_PAGES = {"write_report": REPORT, "write_paper": PAPER}
_BAD_OPTION = ": error: "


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


class Account:
    def __init__(self) -> None:
        self._lines: list[str] = []
        self._rules: list[str] = []
        self._running: dict[int, tuple[int, str]] = {}
        self._failed: dict[int, tuple[str, list[Path]]] = {}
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
            case {"kind": "failed", "job": job, "logs": logs}:
                self._failed[job] = self._running.pop(job, (0, ""))[1], list(map(Path, logs))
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
        logs = [
            (step, file, file.read_text(encoding="utf-8", errors="replace") if file.is_file() else "")
            for step, files in self._failed.values()
            for file in files[:1]
        ]
        if told := {text.partition(PROBLEM_MARK)[2].strip() for *_, text in logs} - {""}:
            return "\n".join(sorted(told))
        for step, file, text in logs:
            if "Traceback" in text:
                return f"{step} failed with {text.strip().splitlines()[-1]}\nThe details are in {file}."
        if logs:
            return f"{logs[0][0]} was stopped without a message. It may have run out of memory or time."
        if told_early := "".join(["\n", *self._lines]).partition(f"\n{PROBLEM_MARK}")[2]:
            return told_early.strip()
        if self._errors:
            return self._errors[0].strip()
        if status < 0:
            return f"The run was stopped by signal {-status}."
        said = "".join(self._lines)
        return said.rpartition(_BAD_OPTION)[2].strip()  # without the page of usage before it
