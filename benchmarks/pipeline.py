"""Run the pipeline for a benchmark. Results stay between calls, so Snakemake redoes only what has changed."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

from benchmarks.real_data import DATA

ROOT = Path(__file__).resolve().parents[1]
FOLDER = Path(os.environ.get("LVQSCOPE_BENCHMARKS", ROOT / "results" / "benchmarks"))


def run_example(name: str, target: str, variant: str = "", **changes: Any) -> Path:
    """Run config/examples/<name>.yaml up to `target`, and return the data set's results folder.

    A run with `changes` to the data set's settings needs the name of a `variant`, to keep its results apart.
    """
    dataset = yaml.safe_load((ROOT / "config" / "examples" / f"{name}.yaml").read_bytes())["datasets"][name]
    for source in dataset.keys() & {"frames", "crops", "table"}:
        dataset[source] = str(DATA / Path(dataset[source]).relative_to("../shared/data"))
    folder = FOLDER / f"{name}{variant}"
    run_pipeline(folder, {"datasets": {name: dataset | changes}}, target)
    return folder / "results" / name


def run_pipeline(folder: Path, config: dict[str, Any], *arguments: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    command = [sys.executable, "-m", "lvqscope", "run", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
