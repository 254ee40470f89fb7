"""One experiment's sentences, figures and tables, and the index.json that lists them."""

import json
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from lvqscope.io.atomic import replacing
from lvqscope.io.csv_out import write_csv
from lvqscope.io.figures import png


@dataclass
class Section:
    folder: Path
    title: str
    text: list[str] = field(default_factory=list)
    figures: list[dict[str, str]] = field(default_factory=list)
    tables: list[dict[str, str]] = field(default_factory=list)

    def show_figure(self, name: str, drawing: Figure, caption: str) -> None:
        with replacing(self.folder / f"{name}.png") as path:
            path.write_bytes(png(drawing))
        self.figures.append({"file": f"{name}.png", "caption": caption})

    def show_table(self, name: str, table: pd.DataFrame, caption: str) -> None:
        self.keep_table(name, table.round(3))
        self.tables.append({"file": f"{name}.csv", "caption": caption})

    def keep_table(self, name: str, table: pd.DataFrame) -> None:
        """Write a table that is too long for the page."""
        write_csv(table, self.folder / f"{name}.csv")


def write_index(folder: Path, sections: list[Section]) -> None:
    entries = [
        {key: value for key, value in vars(section).items() if key != "folder"} for section in sections
    ]
    with replacing(folder / "index.json") as path:
        path.write_text(json.dumps({"sections": entries}, indent=1), encoding="utf-8")


def points(difference: float, low: float, high: float) -> str:
    """A difference of shares with its interval, for a sentence."""
    return f"{100 * difference:+.1f} points ({100 * low:+.1f} to {100 * high:+.1f})"
