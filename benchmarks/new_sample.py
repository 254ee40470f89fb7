"""Time `lvqscope run` for one new sample of six simulated frames under a saved model."""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.pipeline import FOLDER
from lvqscope.simulation.simulate import simulate

_ROUNDS = 5
_SIX_FRAMES = "ejaculate_3"
_TRAINING = "datasets: {boar: {preset: sperm, frames: ../data/frames, labels: ../data/labels.csv, folds: 2}}"
_APPLYING = "datasets: {monday: {preset: sperm, frames: frames, model: ../results/boar/model.npz}}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another install's Python, which trains its own model")
    options, folder = parser.parse_args(), FOLDER / "new_sample"
    if not folder.exists():
        simulate("sperm", folder / "data", seed=1, scale=0.3)
    installs = {"this": Path(sys.executable)} | ({"other": options.against} if options.against else {})
    for name, python in installs.items():
        _run(python, folder / name, _TRAINING, "results/boar/model.npz")

    times: dict[str, list[tuple[float, float]]] = {name: [] for name in installs}
    for _ in range(_ROUNDS):
        for name, python in installs.items():  # in turns, so that both meet the same load
            shutil.rmtree(lab := folder / name / "lab", ignore_errors=True)
            for sample in ("old", "new"):
                shutil.copytree(folder / "data" / "frames" / _SIX_FRAMES, lab / "frames" / sample)
                taken = _run(python, lab, _APPLYING)
            times[name].append(taken)
    for name, rounds in times.items():
        waited, used = map(statistics.median, zip(*rounds, strict=True))
        print(f"{name}: {waited:.1f} s, and {used:.1f} s of processor time")


def _run(python: Path, folder: Path, config: str, *targets: str) -> tuple[float, float]:
    def clocks() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime

    folder.mkdir(exist_ok=True)
    (folder / "config.yaml").write_text(config, encoding="utf-8")
    environment = os.environ | ({} if python == Path(sys.executable) else {"PYTHONPATH": ""})
    before, command = clocks(), [python, "-m", "lvqscope", "run", *targets]
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    after = clocks()
    return after[0] - before[0], after[1] - before[1]


if __name__ == "__main__":
    main()
