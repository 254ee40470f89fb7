"""One run of the workflow: its config, its batches, and its hold on the results folder."""

import sys
import time
from collections.abc import Mapping, Sequence
from typing import Any

from filelock import FileLock, Timeout

from lvqscope.errors import PROBLEM_MARK
from lvqscope.planning.batches import plan_dataset, save_plan, saved_plan
from lvqscope.planning.config import parse_config


class Run:
    def __init__(self, settings: Mapping[Any, Any], follow_saved_plan: bool) -> None:
        """A cluster job follows its run's saved plan: it lists no folder, and ignores images added since."""
        self.config = parse_config(settings)
        self.plans = {
            name: (follow_saved_plan and saved_plan(dataset)) or plan_dataset(dataset)
            for name, dataset in self.config.datasets.items()
        }
        self._lock = FileLock(self.config.results / ".lock", blocking=False, thread_local=False)
        self._started = time.time()

    def trains(self, name: str) -> bool:
        dataset = self.config.datasets[name]
        labelled = dataset.source == "table" or dataset.label_files or self.plans[name].labelled_by_folder
        return bool(labelled) and not dataset.model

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

    def repeat_problems(self) -> None:
        """Print this run's messages about bad input again, below Snakemake's account of the failed jobs."""
        logs = [*self.config.results.glob("*.log"), *self.config.results.glob("*/logs/**/*.log")]
        texts = [log.read_text(encoding="utf-8") for log in logs if log.stat().st_mtime >= self._started]
        for problem in sorted({text[text.index(PROBLEM_MARK) :] for text in texts if PROBLEM_MARK in text}):
            print(f"\n{problem}", file=sys.stderr)
