"""Run the pipeline for a benchmark. Results stay between calls, so Snakemake redoes only what has changed."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchmarks.real_data import DATA

ROOT = Path(__file__).resolve().parents[1]
FOLDER = Path(os.environ.get("LVQSCOPE_BENCHMARKS", ROOT / "results" / "benchmarks"))


def run_example(name: str, target: str, variant: str = "", seed: int = 0, **changes: Any) -> Path:
    """Run config/examples/<name>.yaml up to `target`, and return the data set's results folder.

    A run with `changes` to the data set's settings needs the name of a `variant`, to keep its results apart.
    """
    dataset = yaml.safe_load((ROOT / "config" / "examples" / f"{name}.yaml").read_bytes())["datasets"][name]
    for source in dataset.keys() & {"frames", "crops", "table", "labels"}:
        dataset[source] = str(DATA / Path(dataset[source]).relative_to("../shared/data"))
    folder = FOLDER / f"{name}{variant}{seed or ''}"
    run_pipeline(folder, {"seed": seed, "datasets": {name: dataset | changes}}, target)
    return folder / "results" / name


def run_pipeline(folder: Path, config: dict[str, Any], *arguments: str) -> float:
    """Run `lvqscope run` in `folder`, and return the seconds that it took."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")
    command = [sys.executable, "-m", "lvqscope", "run", *arguments]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - start


def job_costs(results: Path) -> pd.DataFrame:
    """Each job's `stage`, processor `seconds` after the imports, and peak `megabytes`, from the logs."""
    rows = []
    for log in results.rglob("*.log"):
        seconds, megabytes = re.findall(r"Done: ([\d.]+) s .* (\d+) MB", log.read_text(encoding="utf-8"))[0]
        stage = log.stem if log.parent.name == "logs" else log.parent.name
        rows.append({"stage": stage, "seconds": float(seconds), "megabytes": int(megabytes)})
    return pd.DataFrame(rows)
