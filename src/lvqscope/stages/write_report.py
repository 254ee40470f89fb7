"""Put the data sets' parts together into one page."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.core.progress import log
from lvqscope.ui.report.page import write_page
from lvqscope.workfiles.sections import read_section


def write_report(*, sections: Sequence[Path], to_page: Path, results: Path) -> None:
    write_page(to_page, "report.html", sections=list(map(read_section, sections)))
    log.info("The report is ready: %s", results / to_page.name)
