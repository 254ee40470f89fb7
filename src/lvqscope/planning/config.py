"""The user's settings as checked, typed data sets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lvqscope.errors import InputError
from lvqscope.features.catalogue import COMPONENTS, DEFAULT_COMPONENTS, PAPER_COMPONENT
from lvqscope.names import SIMULATED_NOTE, TABLE_COMPONENT, Polarity, Preset, Source
from lvqscope.planning.config_file import read_settings
from lvqscope.planning.schema import checked, unknown

_SOURCES = ("frames", "crops", "table", "simulate")
_IMAGES = ("frames", "crops", "simulate")
_APPLIES_TO = {
    "labels": ("frames", "crops"),
    "keep_labels": ("frames", "crops"),
    "page_labels": _IMAGES,
    "masks": ("frames",),
    "object_length": _IMAGES,
    "polarity": _IMAGES,
    "pixel_size": _IMAGES,
    "components": _IMAGES,
    "folders": ("crops",),
    "label_column": ("table",),
    "sample_column": ("table",),
    "ignore_columns": ("table",),
}
# The name becomes a folder and a Snakemake wildcard.
_NAME = re.compile(r"\w[\w .+()-]{0,99}(?<![ .])")


@dataclass(frozen=True)
class Dataset:
    """One entry under `datasets`. config/README.md explains the fields."""

    name: str
    results: Path
    seed: int
    preset: Preset
    source: Source
    path: Path
    simulate: float | None
    labels: Path | None
    page_labels: Path
    keep_labels: tuple[str, ...]
    model: Path | None
    masks: Path | None
    object_length: float | None
    polarity: Polarity | None
    pixel_size: float | None
    class_folders: bool
    label_column: str | None
    sample_column: str | None
    ignore_columns: tuple[str, ...]
    components: tuple[str, ...]
    folds: int
    reliability: float
    precision: float | None
    compare: bool
    repeats: int
    training: Mapping[str, Any]

    @property
    def simulated(self) -> bool:
        return self.simulate is not None or (self.path / SIMULATED_NOTE).exists()

    @property
    def label_files(self) -> list[Path]:
        """The user's own labels, then those made on the page if there are any yet."""
        own = [self.labels] if self.labels and self.labels.resolve() != self.page_labels.resolve() else []
        return [*own, self.page_labels] if self.page_labels.exists() else own

    @property
    def paper_component(self) -> str:
        """What the papers' own methods see: the paper's features where the data set has them."""
        wanted = PAPER_COMPONENT[self.preset]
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
    settings = checked(raw)
    results = Path(settings["results"]).expanduser()
    for path in (results, *(entry.get("model", "") for entry in settings["datasets"].values())):
        if "{" in str(path):
            raise InputError(f"Config: Snakemake cannot use braces in `results` or `model`, as in {path}.")
    if results.is_file():
        raise InputError(f"Config, results: {results} is a file, and must be a folder.")
    # Snakemake links two rules only if they spell a path the same way.
    own_models = {
        (results / name / "model.npz").resolve(): results / name / "model.npz"
        for name, entry in settings["datasets"].items()
        if "model" not in entry
    }
    datasets = {}
    for name, entry in settings["datasets"].items():
        try:
            datasets[name] = _dataset(name, entry, results / name, settings["seed"], own_models)
            _check_paths(datasets[name], own_models)
        except InputError as error:
            raise InputError(f"Config, datasets.{name}: {error}") from None
    return Config(results, datasets)


def _dataset(
    name: str, entry: Mapping[str, Any], results: Path, seed: int, models: Mapping[Path, Path]
) -> Dataset:
    def path(key: str) -> Path | None:
        return Path(entry[key]).expanduser() if key in entry else None

    def text(key: str) -> str | None:
        return str(entry[key]) if key in entry else None

    if not _NAME.fullmatch(name) or name.endswith((".html", ".log")):
        raise InputError("a name may hold letters, digits, spaces and _ . + - ( ), and becomes a folder.")
    given = _source_key(entry)
    simulated = results / "simulated" if given == "simulate" else None
    source: Any = "frames" if simulated else given
    model = path("model")
    return Dataset(
        name=name,
        results=results,
        seed=seed,
        preset=entry["preset"],
        source=source,
        path=simulated / "frames" if simulated else Path(entry[given]).expanduser(),
        simulate=entry.get("simulate"),
        labels=simulated / "labels.csv" if simulated else path("labels"),
        page_labels=path("page_labels") or Path("labels", f"{name}.page.csv"),
        keep_labels=tuple(map(str, entry["keep_labels"])),
        model=model and models.get(model.resolve(), model),
        masks=path("masks"),
        object_length=entry.get("object_length"),
        polarity=entry.get("polarity"),
        pixel_size=entry.get("pixel_size"),
        class_folders=entry.get("folders", "samples" if model or "labels" in entry else "classes")
        == "classes",
        label_column=text("label_column"),
        sample_column=text("sample_column"),
        ignore_columns=tuple(map(str, entry["ignore_columns"])),
        components=(TABLE_COMPONENT,) if source == "table" else _components(entry),
        folds=entry["folds"],
        reliability=entry["reliability"],
        precision=entry.get("precision"),
        compare=entry["compare"],
        repeats=entry["repeats"],
        training=entry["training"],
    )


def _source_key(entry: Mapping[str, Any]) -> str:
    given = [key for key in _SOURCES if key in entry]
    if len(given) != 1:
        found = f", not {' and '.join(given)}" if given else ""
        raise InputError(f"give exactly one of `frames`, `crops` and `table`{found}.")
    for key, sources in _APPLIES_TO.items():
        if entry.get(key) and given[0] not in sources:
            raise InputError(f"`{key}` has no meaning beside `{given[0]}`. Remove it.")
    for key in ("components", "training"):
        if entry.get(key) and "model" in entry:
            raise InputError(f"`{key}` has no meaning beside `model`, which is already trained. Remove it.")
    return given[0]


def _components(entry: Mapping[str, Any]) -> tuple[str, ...]:
    names: list[str] = []
    for name in map(str, entry.get("components", ["default"])):
        if name != "default" and name not in COMPONENTS:
            raise InputError(f"there is no component `{name}`. {unknown(name, [*COMPONENTS, 'default'])}")
        names += DEFAULT_COMPONENTS[entry["preset"]] if name == "default" else [name]
    return tuple(dict.fromkeys(names))


def _check_paths(dataset: Dataset, own_models: Mapping[Path, Path]) -> None:
    wanted = {"page_labels": dataset.page_labels, "masks": dataset.masks}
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
