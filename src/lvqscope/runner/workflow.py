"""Run the workflow in a process of its own, and follow it."""

import argparse
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

from lvqscope.core.errors import InputError
from lvqscope.paths import PIPELINE
from lvqscope.runner.account import Account, Outcome, Progress
from lvqscope.runner.events import split_event

_PLAIN_OPTIONS = {"--", "--cores", "-c", "--directory", "-d", "--config", "--configfile", "--quiet", "-q"}
_PLAIN_OPTIONS |= {"--forcerun", "-R", "--forceall", "-F", "--keep-going", "-k"}
"""With these, workers run the jobs. Any other option may be about how jobs run, so Snakemake then does it."""


def run_workflow(
    config: Path | None,
    arguments: Sequence[str] = (),
    on_progress: Callable[[Progress], object] = lambda progress: None,
    on_log: Callable[[str], object] = lambda text: None,
) -> Outcome:
    """`arguments` are targets, Snakemake's options and `--slurm`. Without a `config`, the demo runs.

    It waits for the end, and may be called from any thread. `on_progress` is called at each change, and
    `on_log` with each line of the full log.
    """
    account, log = Account(), _new_log(arguments)
    shown = account.progress
    with log.open("w", encoding="utf-8", buffering=1) as file, _snakemake(config, arguments) as process:
        assert process.stderr
        for text, event in map(split_event, process.stderr):
            if text:
                file.write(text)
                account.add_line(text)
                on_log(text)
            if event:
                account.add_event(event)
            if account.progress != shown:
                on_progress(shown := account.progress)
    return account.outcome(process.returncode, log)


def _new_log(arguments: Sequence[str]) -> Path:
    """Beside Snakemake's own logs, which lack what the jobs print."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    folder = parser.parse_known_args(arguments)[0].directory / ".snakemake" / "log"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{datetime.now():%Y-%m-%dT%H%M%S.%f}.lvqscope.log"


@contextmanager
def _snakemake(config: Path | None, arguments: Sequence[str]) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(
        snakemake_command(config, arguments),
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"},
    ) as process:
        try:
            yield process
        except KeyboardInterrupt:
            process.communicate()  # Ctrl+C has reached it too, and it has jobs to cancel
            raise
        except SystemExit:
            process.send_signal(signal.SIGINT)
            process.communicate()
            raise


def snakemake_command(config: Path | None, arguments: Sequence[str]) -> list[str]:
    # The user's arguments come last, so that they win; the option before them takes one value only.
    ours = ["--configfile", str(config.absolute())] if config else []
    if "--slurm" in arguments:
        if not find_spec("snakemake_executor_plugin_slurm"):
            raise InputError('--slurm needs the `cluster` extra. Install lvqscope again, as ".[cluster]".')
        ours += ["--profile", str(PIPELINE / "profiles" / "slurm")]
    elif not any(argument.startswith("--profile") for argument in arguments):
        ours += ["--cores", "all"]
    options = {argument.partition("=")[0] for argument in arguments if argument.startswith("-")}
    if options <= _PLAIN_OPTIONS and "SNAKEMAKE_PROFILE" not in os.environ:
        ours += ["--executor", "lvqscope"]
    theirs = [argument for argument in arguments if argument != "--slurm"]
    launch = [sys.executable, "-P", "-m", "lvqscope.runner.launch"]
    return [*launch, *ours, "--snakefile", str(PIPELINE / "Snakefile"), *theirs]
