"""Put the data sets' parts together into one page."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.core.progress import log
from lvqscope.ui.report.page import write_page
from lvqscope.workfiles.sections import read_section


def write_report(
    *, sections: Sequence[Path], to_page: Path, to_summary: Path, results: Path, version: str
) -> None:
    parts = list(map(read_section, sections))
    write_page(to_page, "report.html", sections=parts, version=version)
    to_summary.parent.mkdir(exist_ok=True)
    to_summary.write_text("\n\n".join(part["summary"] for part in parts), encoding="utf-8")
    log.info("The report is ready: %s", results / to_page.name)
