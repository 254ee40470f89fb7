"""Put the data sets' parts together into one page."""

import json
from collections.abc import Sequence
from pathlib import Path

from lvqscope.report.page import write_page
from lvqscope.stages.job import log


def write_report(output: Path, parts: Sequence[Path]) -> None:
    write_page(output, "report.html", sections=[json.loads(part.read_bytes()) for part in parts])
    log.info("The report is ready: %s", output)
