"""`Findings`: its tables by name, and its other fields as `facts`."""

from pathlib import Path

from lvqscope.api.findings import Findings
from lvqscope.io.archive import Archive, write_archive

_TABLES = ("samples", "totals", "groups", "replicates", "morphometry")


def write_findings(path: Path, findings: Findings) -> None:
    facts = dict(vars(findings))
    write_archive(path, {name: facts.pop(name) for name in _TABLES} | {"facts": facts})


def read_findings(path: Path) -> Findings:
    with Archive(path) as archive:
        return Findings(**archive.value("facts"), **{name: archive.table(name) for name in _TABLES})
