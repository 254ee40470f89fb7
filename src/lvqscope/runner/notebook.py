"""The pipeline as one call, with its results as tables."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from lvqscope.core.errors import InputError
from lvqscope.core.wording import listed
from lvqscope.io.csv_out import map_text, unescape
from lvqscope.planning.config_file import read_settings
from lvqscope.planning.settings import checked
from lvqscope.runner.workflow import run_workflow
from lvqscope.workfiles.places import MODEL

_NAMES = (
    *("object_id", "track", "image", "series", "source", "sample", "group", "versus", "specimen"),
    *("class", "label", "predicted"),
)
"""The columns that hold the user's names, in which 007 is no number and NA is not missing."""


@dataclass(frozen=True)
class Results:
    """What a run has written for one data set."""

    folder: Path

    @property
    def model_file(self) -> Path:
        """The next training replaces it, so copy a model that you want to keep."""
        return self.folder / MODEL

    def table(self, name: str) -> pd.DataFrame:
        """Any of the CSV files, such as "samples", "objects" or "predictions"."""
        files = {file.stem: file for file in sorted(self.folder.glob("*.csv"))}
        if name not in files:
            raise InputError(f"{self.folder} has no {name}.csv, but {listed([*files] or ['nothing'], 20)}.")
        table = pd.read_csv(
            files[name], dtype=dict.fromkeys(_NAMES, str), keep_default_na=False, na_values=[""]
        )
        return table.assign(
            **{column: map_text(table[column], unescape) for column in _NAMES if column in table}
        )


def run(config: Mapping[str, Any] | str | os.PathLike[str], cores: int | None = None) -> dict[str, Results]:
    """Do what `lvqscope run` does, and give the results of each data set by its name.

    `config` is a YAML file, or a dictionary with the same keys. Only what has changed is done again.

    >>> results = run({"datasets": {"boar": {"preset": "sperm", "frames": "frames"}}})  # doctest: +SKIP
    >>> results["boar"].table("objects")  # doctest: +SKIP
    """
    if not isinstance(config, Mapping):
        return _run(Path(config), cores)
    with TemporaryDirectory() as folder:
        file = Path(folder, "config.yaml")
        # JSON is YAML. Paths and NumPy's numbers become text, which each setting reads as its own type.
        file.write_text(json.dumps(config, default=str, ensure_ascii=False), encoding="utf-8")
        return _run(file, cores)


def _run(config: Path, cores: int | None) -> dict[str, Results]:
    settings = checked(read_settings(config))
    outcome = run_workflow(config, ["--cores", str(cores or "all")])
    if outcome.status:
        raise InputError(f"{outcome.problem}\n(The full log is {outcome.log}.)")
    print(outcome.summary)
    return {name: Results(settings.results.absolute() / name) for name in settings.datasets}
