"""What Snakemake's process tells the one that started it, on marked lines among its other output."""

import json
import sys
from typing import Any

_MARK = "\x1elvqscope-event "  # no file name or message holds this control character


def send_event(kind: str, **facts: Any) -> None:
    sys.stderr.write(f"{_MARK}{json.dumps({'kind': kind, **facts})}\n")
    sys.stderr.flush()


def split_event(line: str) -> tuple[str, dict[str, Any] | None]:
    """The line's plain text and its event. It has both if another thread was half way through a line."""
    text, marked, event = line.partition(_MARK)
    return text, json.loads(event) if marked else None
