"""Every key of the config, with its type, bounds and default. config/README.md explains them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from lvqscope.core.errors import InputError
from lvqscope.core.names import Marked, Polarity
from lvqscope.core.reading import MOST_CHANNELS_READ, Stacks
from lvqscope.core.settings import Settings, one_of
from lvqscope.core.wording import suggestion
from lvqscope.detectors.table import SELECTABLE
from lvqscope.features.catalogue import COMPONENTS
from lvqscope.models.settings import ClassifierSettings
from lvqscope.presets import PRESETS


def _path(text: object) -> Path:
    if not (isinstance(text, str | Path) and text):
        raise ValueError(f"{text} must be text. Put it in quotes." if text else _EMPTY)
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise ValueError(f"{text} starts in the home folder of a user that does not exist.") from None


def _without_braces(path: Path) -> Path:
    if "{" in str(path):
        raise ValueError(f"Snakemake cannot use braces here, as in {path}.")
    return path


def _channel(given: object) -> int | str:
    text = str(given).strip()
    if not (isinstance(given, int | str) and text.strip("0")):
        raise ValueError(f"{given} is no channel. Give its number, counting from 1, or its name.")
    return int(text) if text.isdecimal() else text


_EMPTY = "the value is empty. Fill it in or remove the key."
_UserPath = Annotated[Path, BeforeValidator(_path)]
_RulePath = Annotated[_UserPath, AfterValidator(_without_braces)]


class DatasetSettings(Settings):
    model_config = Settings.model_config | {"coerce_numbers_to_str": True}

    preset: Annotated[str, one_of(PRESETS)]

    frames: _UserPath | None = None
    crops: _UserPath | None = None
    table: _UserPath | None = None
    simulate: float | None = Field(default=None, ge=0.05, le=1000)

    labels: _UserPath | None = None
    marked: Marked | None = None
    page_labels: _UserPath | None = None
    keep_labels: tuple[str, ...] = ()
    model: _RulePath | None = None
    not_counted: tuple[str, ...] = ()

    samples: _UserPath | None = None
    outlines: Literal["geojson", "imagej", "none"] = "geojson"
    pictures: tuple[Annotated[str, one_of(["overlays", "crops"])], ...] = ()

    detector: Annotated[str, one_of(["auto", "rules", *SELECTABLE])] = "auto"
    masks: _UserPath | None = None
    mask_values: tuple[Annotated[int, Field(ge=0, lt=2**48)], ...] = ()
    object_length: float | None = Field(default=None, ge=4, le=5000)
    polarity: Polarity | None = None
    pixel_size: float | None = Field(default=None, gt=0, le=1000)
    stacks: Stacks = "auto"
    channels: tuple[Annotated[int | str, BeforeValidator(_channel)], ...] = Field(
        (), max_length=MOST_CHANNELS_READ
    )
    folders: Literal["classes", "samples"] | None = None

    label_column: str | None = None
    sample_column: str | None = None
    ignore_columns: tuple[str, ...] = ()
    use_columns: tuple[str, ...] = ()

    components: tuple[Annotated[str, one_of(["default", *COMPONENTS])], ...] = Field(
        ("default",), min_length=1
    )
    folds: int = Field(default=10, ge=2, le=100)
    reliability: float = Field(default=0.8, gt=0, lt=1)
    precision: float | None = Field(default=None, gt=0, lt=1)
    compare: bool = True
    repeats: int = Field(default=10, ge=2, le=1000)
    training: ClassifierSettings = Field(default_factory=ClassifierSettings)


DEMO = {
    "simulated_boar": {"preset": "sperm", "simulate": 1, "object_length": 35},
    "simulated_pollen": {"preset": "pollen", "simulate": 1},
}


class RunSettings(Settings):
    results: _RulePath = Path("results")
    seed: int = Field(default=0, ge=0, lt=2**32)
    datasets: dict[str, DatasetSettings] = Field(min_length=1)


def checked(raw: Mapping[Any, Any]) -> RunSettings:
    """Every fault is named in one `InputError`."""
    try:
        return RunSettings.model_validate({"datasets": DEMO} | _plain(raw))
    except ValidationError as error:
        raise InputError("\n".join(sorted(map(_explain, error.errors())))) from None


def _plain(value: Any) -> Any:
    # YAML reads a data set called 2026 or 2026-03-01 as a number or a date.
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    return "" if value is None else value  # a key left empty is a slip, not a wish for the default


def _explain(fault: Any) -> str:
    place, kind = [part for part in fault["loc"] if isinstance(part, str)], fault["type"]
    if kind == "extra_forbidden":
        key = place.pop()
        message = f"unknown key `{key}`. {_advice(key, place)}"
    elif fault["input"] == "":
        message = _EMPTY
    elif kind == "value_error":
        message = str(fault["ctx"]["error"])
    elif kind == "missing":
        message = f"`{place.pop()}` is missing."
    elif kind == "tuple_type":
        message = f"this must be a list, such as [{fault['input']}]."
    elif kind in ("model_type", "dict_type"):
        message = "this must hold keys with values, such as `preset: sperm`, on indented lines."
    else:
        message = f"{fault['msg'].replace('Input', str(fault['input']), 1)}."
    return f"Config, {'.'.join(place) or 'top level'}: {message}"


def _advice(key: str, place: list[str]) -> str:
    levels: dict[int, tuple[type[Settings], str]] = {
        0: (RunSettings, "at the top level"),
        2: (DatasetSettings, "under a data set's name, below `datasets`"),
        3: (ClassifierSettings, "under a data set's `training`"),
    }
    homes = [where for settings, where in levels.values() if key in settings.model_fields]
    return f"It belongs {homes[0]}." if homes else suggestion(key, levels[len(place)][0].model_fields)
