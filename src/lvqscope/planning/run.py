"""One run of the workflow: its config, its batches, and its hold on the results folder."""

import csv
import sys
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from lvqscope.errors import PROBLEM_MARK
from lvqscope.planning.batches import files_stamp, plan_dataset, save_plan, saved_plan
from lvqscope.planning.config import parse_config
from lvqscope.planning.config_file import read_settings

_TRAINING_TABLES = ("folds.csv", "metrics.csv")
_PREDICTION_TABLES = ("predictions.csv", "samples.csv", "label_problems.csv")
_FEWEST_PAGE_LABELS = 3  # of each of two classes


class Run:
    def __init__(
        self, settings: Mapping[Any, Any], files: Sequence[str | Path], follow_saved_plan: bool
    ) -> None:
        """A cluster job follows its run's saved plan: it lists no folder, and ignores images added since."""
        for file in files:
            read_settings(Path(file))  # for the faults that Snakemake's own reading passes over
        self.config = parse_config(settings)
        self.plans = {
            name: (follow_saved_plan and saved_plan(dataset)) or plan_dataset(dataset)
            for name, dataset in self.config.datasets.items()
        }
        self._lock = FileLock(self.config.results / ".lock", blocking=False, thread_local=False)
        self._started = time.time()

    def trains(self, name: str) -> bool:
        dataset = self.config.datasets[name]
        given = dataset.source == "table" or dataset.labels or self.plans[name].labelled_by_folder
        return not dataset.model and bool(given or _enough_to_train(dataset.page_labels))

    # Users' files are watched by size and time. As Snakemake inputs, they would not count as changed when an
    # older file replaces them or when a file inside a folder is edited.

    def label_stamp(self, name: str) -> str:
        dataset = self.config.datasets[name]
        return files_stamp(
            file for file in dataset.label_files if not (dataset.simulate and file == dataset.labels)
        )

    def source_stamp(self, name: str) -> str:
        """Of what the first stage reads: the table or the surveyed images, and a model from elsewhere."""
        dataset = self.config.datasets[name]
        trained_here = {
            other.results / "model.npz" for other in self.config.datasets.values() if not other.model
        }
        files = [dataset.path] if dataset.source == "table" else []
        files += [dataset.model] if dataset.model and dataset.model not in trained_here else []
        return files_stamp(files) + self.plans[name].survey_stamp

    def masks(self, name: str, images: Sequence[str]) -> dict[str, str]:
        folder = self.config.datasets[name].masks
        return {image: str(folder / self.plans[name].masks[image]) for image in images} if folder else {}

    def start(self) -> None:
        self.config.results.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            sys.exit(f"{PROBLEM_MARK}Another run is writing to {self.config.results}. Wait for it to end.")
        for name, dataset in self.config.datasets.items():
            save_plan(dataset, self.plans[name])
            # Tables that this config no longer makes would pass for current ones. A model is kept.
            if not self.trains(name):
                for table in _TRAINING_TABLES + (() if dataset.model else _PREDICTION_TABLES):
                    (dataset.results / table).unlink(missing_ok=True)

    def repeat_problems(self) -> None:
        """Print this run's messages about bad input again, below Snakemake's account of the failed jobs."""
        logs = [*self.config.results.glob("*.log"), *self.config.results.glob("*/logs/**/*.log")]
        texts = [log.read_text(encoding="utf-8") for log in logs if log.stat().st_mtime >= self._started]
        for problem in sorted({text[text.index(PROBLEM_MARK) :] for text in texts if PROBLEM_MARK in text}):
            print(f"\n{problem}", file=sys.stderr)


def _enough_to_train(page_labels: Path) -> bool:
    """After a first few labels on the page, a run should still give its report."""
    if not page_labels.exists():
        return False
    with page_labels.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        counts = Counter(row.get("label") for row in csv.DictReader(file) if row.get("label") != "")
    # None: a spreadsheet has saved the file its own way, which is for the full reader to judge.
    return None in counts or sum(count >= _FEWEST_PAGE_LABELS for count in counts.values()) >= 2
