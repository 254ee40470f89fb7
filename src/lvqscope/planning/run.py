"""One run of the workflow: its config, its plans, and its hold on the results folder."""

import atexit
import json
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from snakemake.logging import logger

from lvqscope.core.errors import PROBLEM_MARK, InputError
from lvqscope.core.names import Source
from lvqscope.detectors.table import LEARNS_FROM_MARKS
from lvqscope.io.atomic import write_json
from lvqscope.planning.adoption import adopt
from lvqscope.planning.config import Dataset, parse_config
from lvqscope.planning.config_file import as_written
from lvqscope.planning.digests import Digests
from lvqscope.planning.plan import plan_dataset, save_plan, saved_plan
from lvqscope.planning.receipts import RUN_FOLDER
from lvqscope.workfiles.places import LABELLED_BATCH, MODEL


class Run:
    def __init__(self, settings: Mapping[Any, Any], files: Sequence[str | Path], on_a_node: bool) -> None:
        """A cluster's node follows the saved plan: it lists no folder, and ignores images added since."""
        for file in files:
            settings = as_written(settings, Path(file))
        self.config, self.on_a_node = parse_config(settings), on_a_node
        results = str(self.config.results.absolute())
        logger.info(f"Results folder: {results}", extra={"results": results})  # for the logger plugin
        self.digests = self._remembered_digests()
        if not on_a_node:
            adopt(self.config.results, self.config.datasets, self.digests)
        self.plans = {
            name: (on_a_node and saved_plan(dataset))
            or plan_dataset(dataset, self.digests, self._model_source(dataset))
            for name, dataset in self.config.datasets.items()
        }
        self._lock = FileLock(self.config.results / ".lock", blocking=False, thread_local=False)
        self._started = time.time()
        for name in self.plans:
            self.learns_detector(name)  # for its error
            self._require_model(self.config.datasets[name])

    def marked_images(self, name: str) -> list[str]:
        return self.plans[name].marks.get("images", [])

    def marks_one_class(self, name: str) -> bool:
        return bool(self.marked_images(name)) and self.plans[name].marks["classes"] < 2

    def learns_detector(self, name: str) -> bool:
        dataset = self.config.datasets[name]
        if dataset.detector == "auto":
            return bool(self.marked_images(name)) and not (dataset.model or dataset.masks)
        if dataset.detector in LEARNS_FROM_MARKS and not self.marked_images(name):
            raise InputError(
                f"Config, datasets.{name}: `detector: {dataset.detector}` needs `labels` that mark every "
                "object of some frames. For a table of points that does, add `marked: all`."
            )
        return dataset.detector in LEARNS_FROM_MARKS

    def batches(self, name: str) -> list[str]:
        """Those of the images and, where labels can bring objects in, the batch of these."""
        dataset = self.config.datasets[name]
        said = dataset.own_labels or dataset.saved_page_labels or dataset.saved_corrections
        has_labels = dataset.source == "frames" and said
        return [*self.plans[name].batches, *([LABELLED_BATCH] if has_labels else [])]

    def start(self) -> None:
        try:
            self.config.results.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except Timeout:
            sys.exit(f"{PROBLEM_MARK}Another run is writing to {self.config.results}. Wait for it to end.")
        except OSError as error:
            sys.exit(
                f"{PROBLEM_MARK}Config, results: {self.config.results} cannot be written: {error.strerror}."
            )
        for name, dataset in self.config.datasets.items():
            save_plan(dataset, self.plans[name])

    def repeat_problems(self) -> None:
        """Print this run's messages about bad input again, below Snakemake's account of the failed jobs."""
        folders = [self.config.results / folder for folder in (RUN_FOLDER, *self.config.datasets)]
        logs = [log for folder in folders for log in folder.glob("logs/**/*.log")]
        texts = [log.read_text(encoding="utf-8") for log in logs if log.stat().st_mtime >= self._started]
        for problem in sorted({text[text.index(PROBLEM_MARK) :] for text in texts if PROBLEM_MARK in text}):
            print(f"\n{problem}", file=sys.stderr)

    def _require_model(self, dataset: Dataset) -> None:
        maker = self._maker_of_model(dataset)
        if maker and not (self.plans[maker.name].trains or (maker.results / MODEL).exists()):
            raise InputError(
                f"Config, datasets.{dataset.name}: `model` is that of {maker.name}, which has no labels to "
                f"train it on. Leave {dataset.name} out until it has."
            )

    def _maker_of_model(self, dataset: Dataset) -> Dataset | None:
        """The data set of this config whose model it applies."""
        trainable = (other for other in self.config.datasets.values() if not other.model)
        return next((other for other in trainable if dataset.model == other.results / MODEL), None)

    def _model_source(self, dataset: Dataset) -> Source | None:
        if maker := self._maker_of_model(dataset):
            return maker.source
        return self.digests.derived(dataset.model, _trained_on) if dataset.model else None

    def _remembered_digests(self) -> Digests:
        """They only save time, so a file of them that cannot be read or written is no fault."""
        file, digests = self.config.results.absolute() / RUN_FOLDER / "digests.json", Digests()
        with suppress(OSError, ValueError):
            digests = Digests(json.loads(file.read_bytes()))
        stored = set(digests.known)

        def remember() -> None:
            if not (self.on_a_node or stored.issuperset(digests.used)) and file.parents[1].is_dir():
                with suppress(OSError):
                    write_json(file, digests.used)

        atexit.register(remember)
        return digests


def _trained_on(model: Path) -> Source:
    from lvqscope.api.model_file import read_model  # slow to load, and needed once for each model

    return read_model(model).origin.source
