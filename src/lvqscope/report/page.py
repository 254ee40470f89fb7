"""Render templates. Everything that goes into them is escaped, and pictures are embedded."""

import base64
import math
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from lvqscope.formats.atomic import replacing
from lvqscope.names import NOT_AN_OBJECT


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def write_page(path: Path, template: str, **values: Any) -> None:
    with replacing(path) as temporary:
        temporary.write_text(render(template, **values), encoding="utf-8")


def embedded(picture: bytes) -> str:
    """A PNG or JPEG as the `src` of an image."""
    kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"


def percent(share: float, digits: int = 0) -> str:
    return "–" if math.isnan(share) else f"{share:.{digits}%}"


def counted(number: int, noun: str) -> str:
    """Such as "1 frame" or "1,200 classes"."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


def listed(names: list[str], most: int = 6) -> str:
    """Such as "a, b and c", or "a, b and 9 more"."""
    names = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("lvqscope.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"embedded": embedded, "percent": percent, "counted": counted, "listed": listed}
    environment.globals["NOT_AN_OBJECT"] = NOT_AN_OBJECT
    return environment
