"""Put the experiments' figures and tables on one page."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lvqscope.core.progress import log
from lvqscope.ui.report.page import write_page


def write_paper(*, experiments: Sequence[Path] = (), to_page: Path, results: Path) -> None:
    """`experiments` has a file in each data set's folder of them."""
    write_page(to_page, "paper.html", sections=[_dataset(file.parent) for file in experiments])
    log.info("The experiments are ready: %s", results / to_page.name)


def _dataset(folder: Path) -> dict[str, Any]:
    experiments = json.loads((folder / "index.json").read_bytes())["sections"]
    for experiment in experiments:
        for figure in experiment["figures"]:
            figure["picture"] = (folder / figure["file"]).read_bytes()
        for table in experiment["tables"]:
            with (folder / table["file"]).open(encoding="utf-8", newline="") as file:
                table["header"], *table["rows"] = csv.reader(file)
    return {"name": folder.parent.name, "experiments": experiments}
