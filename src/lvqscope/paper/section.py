"""One experiment's sentences, figures and tables, and the index.json that lists them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from lvqscope.io.atomic import replacing
from lvqscope.io.csv_out import write_csv
from lvqscope.io.figures import png
from lvqscope.paper.tables import Words, worded

NOT_IN_PAPER = "Not in the paper"


@dataclass
class Section:
    folder: Path
    title: str
    text: list[str] = field(default_factory=list)
    figures: list[dict[str, str]] = field(default_factory=list)
    tables: list[dict[str, Any]] = field(default_factory=list)

    def show_figure(self, name: str, drawing: Figure, counterpart: str, caption: str) -> None:
        """`counterpart` says which of the paper's figures this repeats, or that it repeats none."""
        with replacing(self.folder / f"{name}.png") as path:
            path.write_bytes(png(drawing))
        self.figures.append({"file": f"{name}.png", "counterpart": counterpart, "caption": caption})

    def show_table(
        self, name: str, table: pd.DataFrame, words: Words, counterpart: str, caption: str
    ) -> None:
        floats = table.select_dtypes(float).round(3) + 0.0  # which turns -0.0 into 0.0
        self.keep_table(name, table.assign(**floats))
        self.tables.append(
            {"file": f"{name}.csv", "counterpart": counterpart, "caption": caption, **worded(table, words)}
        )

    def keep_table(self, name: str, table: pd.DataFrame) -> None:
        """Write a table that is too long for the page."""
        write_csv(table, self.folder / f"{name}.csv")


def write_index(folder: Path, identity: Mapping[str, object], sections: list[Section]) -> None:
    entries = [
        {key: value for key, value in vars(section).items() if key != "folder"} for section in sections
    ]
    with replacing(folder / "index.json") as path:
        path.write_text(json.dumps({"identity": identity, "sections": entries}, indent=1), encoding="utf-8")
