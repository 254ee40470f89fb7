"""Repeat both papers' experiments on one data set."""

from pathlib import Path

from lvqscope.evaluation.training_set import read_training_set
from lvqscope.experiments.run import run_experiments


def run_paper(
    folder: Path,
    training: Path,
    *,
    name: str,
    simulated: bool,
    component: str,
    reliability: float,
    repeats: int,
    seed: int,
) -> None:
    run_experiments(
        read_training_set(training), component, name, simulated, folder, seed, repeats, reliability
    )
