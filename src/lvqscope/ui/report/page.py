"""Render templates. Everything that goes into them is escaped, and pictures are embedded."""

import shlex
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lvqscope.core.wording import counted, listed, percent, signed
from lvqscope.io.atomic import replacing
from lvqscope.io.pictures import embedded


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def write_page(path: Path, template: str, **values: Any) -> None:
    values["written"] = datetime.now().astimezone().strftime("%Y-%m-%d %H:%M %Z")
    with replacing(path) as temporary:
        temporary.write_text(render(template, **values), encoding="utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lvqscope.ui.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": embedded, "percent": percent, "counted": counted, "listed": listed}
    environment.filters |= {"signed": signed, "quoted": shlex.quote}
    return environment
