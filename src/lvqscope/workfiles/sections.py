"""One data set's part of the report."""

import json
from pathlib import Path

from lvqscope.io.atomic import write_json


def write_section(path: Path, name: str, html: str) -> None:
    write_json(path, {"name": name, "html": html})


def read_section(path: Path) -> dict[str, str]:
    return json.loads(path.read_bytes())
