"""A run as the terminal shows it: progress, and then the result or the cause of the failure."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from lvqscope.core.errors import PROBLEM_MARK
from lvqscope.runner.account import Outcome, Progress
from lvqscope.runner.workflow import run_workflow

_BAR = 16  # characters


def run_in_terminal(config: Path | None, arguments: Sequence[str], with_result: bool = True) -> int:
    """The exit status. Among `arguments`, `--verbose` shows the full log, and `--quiet` hides progress."""
    verbose, held_back = "--verbose" in arguments, list[str]()
    display = _Display(hidden=verbose or not {"--quiet", "-q"}.isdisjoint(arguments))
    try:
        outcome = run_workflow(
            config,
            [argument for argument in arguments if argument != "--verbose"],
            display.show,
            sys.stderr.write if verbose else held_back.append,
        )
    finally:
        display.clear()
    if outcome.status:
        print(f"{PROBLEM_MARK}{outcome.problem}\n(The full log is {outcome.log}.)", file=sys.stderr)
    elif not outcome.results:
        sys.stderr.writelines(held_back)
    elif with_result:
        print(_result(outcome, outcome.results))
    return outcome.status


def _result(outcome: Outcome, results: Path) -> str:
    places = [f"Open {_short(page)}" for page in outcome.pages] or [f"The results are in {_short(results)}"]
    return "\n\n".join(filter(None, [outcome.summary, "\n".join(places)]))


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class _Display:
    """One line that is drawn again and again. A file or a pipe gets a line for each new step instead."""

    def __init__(self, hidden: bool) -> None:
        self._hidden, self._redraws = hidden, sys.stderr.isatty()
        self._steps: set[str] = set()
        self._drawn = 0

    def show(self, progress: Progress) -> None:
        if self._hidden or not progress.total:
            return
        count = f"{progress.done}/{progress.total}"
        if self._redraws:
            bar = ("#" * (_BAR * progress.done // progress.total)).ljust(_BAR, ".")
            self._draw(f"{bar} {count} {progress.step}" + (progress.detail and f" ({progress.detail})"))
        elif progress.step and progress.step not in self._steps:
            self._steps.add(progress.step)
            print(f"[{count}] {progress.step}", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._drawn:
            self._draw("")

    def _draw(self, line: str) -> None:
        line = line[: shutil.get_terminal_size().columns - 1]
        print(line.ljust(self._drawn), end="\r", file=sys.stderr, flush=True)
        self._drawn = len(line)
