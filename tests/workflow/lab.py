"""A user's folder, driven through the installed command."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from lvqscope.paths import PIPELINE

CONFIG = {
    "boar": {
        "preset": "sperm",
        "frames": "boar/frames",
        "labels": "boar/labels.csv",
        "object_length": 35,
        "folds": 3,
        "training": {"method": "gmlvq"},  # on so few heads, `auto` could go either way
    },
    "monday": {
        "preset": "sperm",
        "frames": "monday/frames",
        "model": "results/boar/model.npz",
        "pixel_size": 0.25,
    },
}
RESULT_FILES = ["objects.csv", "folds.csv", "metrics.csv", "predictions.csv", "samples.csv"]
COMMAND = [sys.executable, "-m", "lvqscope", "run"]


@dataclass
class Lab:
    folder: Path

    def configure(self, datasets, **top):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "config.yaml").write_text(
            yaml.safe_dump({"datasets": datasets, **top}), encoding="utf-8"
        )

    def run(self, *arguments, fails=False, command=COMMAND, **options):
        done = subprocess.run(
            [*command, *arguments], cwd=self.folder, capture_output=True, text=True, **options
        )
        assert bool(done.returncode) == fails, done.stdout + done.stderr
        return done.stdout + done.stderr

    def pending(self, *arguments, **options):
        """The number of jobs that a run would start, by rule."""
        counts = re.findall(r"^(\w+) +(\d+)$", self.run("--dry-run", *arguments, **options), re.MULTILINE)
        return {rule: int(count) for rule, count in counts if rule not in ("default", "total")}

    def table(self, name):
        return pd.read_csv(self.folder / "results" / name, dtype={"sample": str})

    def numbers(self):
        return {name: (self.folder / "results" / "boar" / name).read_text() for name in RESULT_FILES}


def checkout_copy(folder):
    """The project's files, to be edited, and the environment in which a lab runs them."""
    for part in ("src", "workflow", "scripts", "config", "profiles", "resources"):
        shutil.copytree(PIPELINE / part, folder / part)
    shutil.copy2(PIPELINE / "Snakefile", folder)
    return os.environ | {"PYTHONPATH": str(folder / "src")}


def write_table(file, shift=8.0, names="ab", seed=0):
    values = np.random.default_rng(seed).normal(size=40) + np.arange(40) % 2 * shift
    pd.DataFrame({"label": list(names) * 20, "size": values}).to_csv(file, index=False)
