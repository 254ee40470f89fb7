"""Put the experiments' figures and tables on one page."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lvqscope.report.page import write_page
from lvqscope.stages.job import log


def write_paper(output: Path, folders: Sequence[Path]) -> None:
    write_page(output, "paper.html", sections=[_dataset(folder) for folder in folders])
    log.info("The experiments are ready: %s", output)


def _dataset(folder: Path) -> dict[str, Any]:
    experiments = json.loads((folder / "index.json").read_bytes())["sections"]
    for experiment in experiments:
        for figure in experiment["figures"]:
            figure["picture"] = (folder / figure["file"]).read_bytes()
        for table in experiment["tables"]:
            with (folder / table["file"]).open(encoding="utf-8", newline="") as file:
                table["header"], *table["rows"] = csv.reader(file)
    return {"name": folder.parent.name, "experiments": experiments}
