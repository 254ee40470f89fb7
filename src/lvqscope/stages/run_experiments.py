"""Repeat both papers' experiments on one data set."""

from pathlib import Path

from lvqscope.paper import run
from lvqscope.workfiles.contents import write_contents
from lvqscope.workfiles.training_set import read_training_set


def run_experiments(
    *,
    training_set: Path,
    to_contents: Path,
    name: str,
    simulated: bool,
    component: str,
    reliability: float,
    repeats: int,
    seed: int,
    source: Path,
) -> None:
    data = read_training_set(training_set)
    run.run_experiments(
        data, component, name, simulated, to_contents.parent, seed, repeats, reliability, source
    )
    write_contents(to_contents)
