"""Render templates. Everything that goes into them is escaped, and pictures are embedded."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.core.wording import counted, listed, percent
from lvqscope.io.atomic import replacing


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def write_page(path: Path, template: str, **values: Any) -> None:
    with replacing(path) as temporary:
        temporary.write_text(render(template, **values), encoding="utf-8")


def embedded(picture: bytes) -> str:
    """A PNG or JPEG as the `src` of an image."""
    kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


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
    environment.globals["NOT_AN_OBJECT"] = NOT_AN_OBJECT
    return environment
