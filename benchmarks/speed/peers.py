"""R and sklvq, each in a process that stays open, so that it is as warm as we are and can take turns."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.speed.problems import Problem

_HERE = Path(__file__).parent
_SKLVQ = ("sklvq==0.1.2", "numpy==1.23.5", "scipy==1.10.1", "scikit-learn==1.5.2")  # it needs these old ones


@dataclass(frozen=True)
class Peer:
    """One way to fit. `ask` sends a line, `REPEATS SETTING`, and gets the seconds and the test's classes."""

    ask: Callable[[str], np.ndarray]
    setting: str

    def seconds(self, repeats: int) -> float:
        return float(self.ask(f"{repeats} {self.setting}")[0])

    def fit_once(self) -> tuple[float, np.ndarray]:
        answer = self.ask(f"1 {self.setting}")
        return answer[0], answer[1:]


@contextmanager
def r_lvq1(
    problem: Problem, start: np.ndarray, start_y: np.ndarray, steps: int, rate: float
) -> Iterator[Peer]:
    with _process(["Rscript", str(_HERE / "serve_lvq1.R")], problem, start=start, start_y=start_y) as ask:
        yield Peer(ask, f"{steps} {rate}")


@contextmanager
def sklvq(model: str, problem: Problem, settings: Sequence[Mapping[str, Any]]) -> Iterator[list[Peer]]:
    command = ["uv", "run", "--quiet", "--no-project", "--python", "3.11"]
    command += [*(f"--with={package}" for package in _SKLVQ), "python", "-I", str(_HERE / "serve_sklvq.py")]
    shared = {"prototype_n_per_class": problem.per_class, "random_state": 0}
    with _process([*command, model], problem) as ask:
        yield [Peer(ask, json.dumps({**shared, **setting})) for setting in settings]


@contextmanager
def _process(
    command: list[str], problem: Problem, **more: np.ndarray
) -> Iterator[Callable[[str], np.ndarray]]:
    """It starts in a folder that has each array as a file of doubles."""
    with tempfile.TemporaryDirectory() as folder:
        for name, values in {"x": problem.X, "y": problem.y, "x_test": problem.X_test, **more}.items():
            values.astype(np.float64).tofile(Path(folder) / name)
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as process:

            def ask(line: str) -> np.ndarray:
                assert process.stdin and process.stdout
                print(line, file=process.stdin, flush=True)
                return np.array(process.stdout.readline().split(), dtype=float)

            yield ask
