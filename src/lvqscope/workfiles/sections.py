"""One data set's part of the report."""

import json
from pathlib import Path

from lvqscope.io.atomic import write_json


def write_section(path: Path, name: str, html: str, summary: str) -> None:
    """`summary` is its result as plain text."""
    write_json(path, {"name": name, "html": html, "summary": summary})


def read_section(path: Path) -> dict[str, str]:
    return json.loads(path.read_bytes())
