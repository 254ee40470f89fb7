"""The user's settings as data sets whose keys fit together and whose files exist."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lvqscope.core.errors import InputError
from lvqscope.core.names import SIMULATED_NOTE, TABLE_COMPONENT, Source
from lvqscope.core.reading import Reading
from lvqscope.planning.config_file import read_settings
from lvqscope.planning.settings import DatasetSettings, RunSettings, checked
from lvqscope.presets import PRESETS
from lvqscope.workfiles.places import MODEL, SIMULATED

_SOURCES = ("frames", "crops", "table", "simulate")
_IMAGES = ("frames", "crops", "simulate")
_APPLIES_TO = {
    "labels": ("frames", "crops"),
    "marked": ("frames",),
    "keep_labels": ("frames", "crops"),
    "page_labels": _IMAGES,
    "detector": ("frames", "simulate"),
    "outlines": ("frames", "simulate"),
    "pictures": _IMAGES,
    "masks": ("frames",),
    "object_length": _IMAGES,
    "polarity": _IMAGES,
    "pixel_size": _IMAGES,
    "stacks": ("frames", "crops"),
    "channels": ("frames", "crops"),
    "components": _IMAGES,
    "folders": ("crops",),
    "label_column": ("table",),
    "sample_column": ("table",),
    "ignore_columns": ("table",),
    "use_columns": ("table",),
}
# The name becomes a folder and a Snakemake wildcard.
_NAME = re.compile(r"\w[\w .+()-]{0,99}(?<![ .])")


class Dataset(DatasetSettings):
    """One entry under `datasets`, with the defaults filled in that depend on other keys."""

    name: str
    results: Path
    seed: int
    source: Source
    path: Path
    page_labels: Path

    @property
    def simulated(self) -> bool:
        return self.simulate is not None or (self.path / SIMULATED_NOTE).exists()

    @property
    def reading(self) -> Reading:
        return Reading(self.stacks, self.channels, across_files=self.source == "frames" and not self.masks)

    @property
    def class_folders(self) -> bool:
        return self.folders == "classes"

    @property
    def default_sample(self) -> str:
        """The sample of the objects that name none."""
        return self.path.stem if self.source == "table" else self.path.resolve().name

    @property
    def own_labels(self) -> Path | None:
        """The user's own labels, unless they are the page's file."""
        return self.labels if self.labels and self.labels.resolve() != self.page_labels.resolve() else None

    @property
    def saved_page_labels(self) -> Path | None:
        return self.page_labels if self.page_labels.exists() else None

    @property
    def corrections(self) -> Path:
        """Where the page keeps what is said about frames."""
        return self.page_labels.with_name(f"{self.name}.frames.csv")

    @property
    def saved_corrections(self) -> Path | None:
        return self.corrections if self.source == "frames" and self.corrections.exists() else None

    @property
    def checks(self) -> Path:
        """Where the plans of checks are kept."""
        return self.page_labels.with_name(f"{self.name}.checks.csv")

    @property
    def saved_checks(self) -> Path | None:
        return self.checks if self.checks.exists() else None

    @property
    def paper_component(self) -> str:
        """What the papers' own methods see: the paper's features where the data set has them."""
        wanted = PRESETS[self.preset].paper_component
        return wanted if wanted in self.components else self.components[0]


@dataclass(frozen=True)
class Config:
    results: Path
    datasets: Mapping[str, Dataset]


def load_config(path: Path | None) -> Config:
    """The config in a YAML file, or the demo's."""
    return parse_config(read_settings(path) if path else {})


def parse_config(raw: Mapping[Any, Any]) -> Config:
    """Check keys, values and paths, so that no job starts on a config that cannot work."""
    run = checked(raw)
    if file := next(filter(Path.is_file, [run.results, *run.results.parents]), None):
        raise InputError(f"Config, results: {file} is a file, and must be a folder.")
    # Snakemake links two rules only if they spell a path the same way.
    trained = [run.results / name / MODEL for name, entry in run.datasets.items() if not entry.model]
    own_models = {model.resolve(): model for model in trained}
    datasets = {}
    for name in run.datasets:
        try:
            datasets[name] = _dataset(name, run, own_models)
            _check_paths(datasets[name], own_models)
        except InputError as error:
            raise InputError(f"Config, datasets.{name}: {error}") from None
    return Config(run.results, datasets)


def _dataset(name: str, run: RunSettings, own_models: Mapping[Path, Path]) -> Dataset:
    if not _NAME.fullmatch(name) or name.endswith((".html", ".log")):
        raise InputError("a name may hold letters, digits, spaces and _ . + - ( ), and becomes a folder.")
    entry, results = run.datasets[name], run.results / name
    given = _source_key(entry)
    defaults = PRESETS[entry.preset].components_for("frames" if entry.simulate else given)
    components = (part for word in entry.components for part in (defaults if word == "default" else [word]))
    filled: dict[str, Any] = {
        "name": name,
        "results": results,
        "seed": run.seed,
        "source": given,
        "path": getattr(entry, given),
        "page_labels": entry.page_labels or Path("labels", f"{name}.page.csv"),
        "model": entry.model and own_models.get(entry.model.resolve(), entry.model),
        "folders": entry.folders or ("samples" if entry.model or entry.labels else "classes"),
        "components": (TABLE_COMPONENT,) if entry.table else tuple(dict.fromkeys(components)),
    }
    if entry.simulate:
        drawn = results / SIMULATED
        filled |= {"source": "frames", "path": drawn / "frames", "labels": drawn / "labels.csv"}
    return Dataset.model_construct(**dict(entry) | filled)


def _source_key(entry: DatasetSettings) -> str:
    stated = entry.model_dump(exclude_defaults=True)
    given = [key for key in _SOURCES if key in stated]
    if len(given) != 1:
        found = f", not {' and '.join(given)}" if given else ""
        raise InputError(f"give exactly one of `frames`, `crops` and `table`{found}.")
    for key, sources in _APPLIES_TO.items():
        if key in stated and given[0] not in sources:
            raise InputError(f"`{key}` has no meaning beside `{given[0]}`. Remove it.")
    for key in ("components", "training"):
        if stated.get(key) and entry.model:
            raise InputError(f"`{key}` has no meaning beside `model`, which is already trained. Remove it.")
    if entry.masks and "detector" in stated:
        raise InputError("`detector` has no meaning beside `masks`, which give the objects. Remove it.")
    if entry.mask_values and not entry.masks:
        raise InputError("`mask_values` describes `masks`, and there are none.")
    if entry.marked and not entry.labels:
        raise InputError("`marked` describes `labels`, and there are none.")
    return given[0]


def _check_paths(dataset: Dataset, own_models: Mapping[Path, Path]) -> None:
    wanted = {"page_labels": dataset.page_labels, "masks": dataset.masks, "samples": dataset.samples}
    if not dataset.simulate:
        wanted |= {dataset.source: dataset.path, "labels": dataset.labels}
    if dataset.model not in own_models.values():
        wanted["model"] = dataset.model
    for key, path in wanted.items():
        if path is None:
            continue
        if key != "model" and path.resolve().is_relative_to(dataset.results.resolve()):
            raise InputError(
                f"`{key}` lies in {dataset.results}, where runs replace files. Move {path} elsewhere."
            )
        if path.resolve() == dataset.results.parent.resolve():
            raise InputError(f"`{key}` and `results` are the same folder. Give the results one of their own.")
        if key == "page_labels":
            continue
        if not path.exists():
            raise InputError(f"`{key}` is {path}, which does not exist. Paths count from {Path.cwd()}.")
        if key != "labels" and path.is_dir() != (key in ("frames", "crops", "masks")):
            raise InputError(
                f"`{key}` must be a {'file' if path.is_dir() else 'folder'}, which {path} is not."
            )
