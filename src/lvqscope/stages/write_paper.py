"""Put the experiments' figures and tables on one page."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lvqscope.core.progress import log
from lvqscope.ui.report.page import write_page


def write_paper(*, experiments: Sequence[Path] = (), to_page: Path, results: Path, version: str) -> None:
    """`experiments` has a file in each data set's folder of them."""
    sections = [_dataset(file.parent) for file in experiments]
    write_page(to_page, "paper.html", version=version, sections=sections)
    log.info("The experiments are ready: %s", results / to_page.name)


def _dataset(folder: Path) -> dict[str, Any]:
    name, index = folder.parent.name, json.loads((folder / "index.json").read_bytes())
    for experiment in index["sections"]:
        for figure in experiment["figures"]:
            figure["picture"] = (folder / figure["file"]).read_bytes()
    return {"name": name, "experiments": index["sections"], "identity": index["identity"]}
