"""Where the real data sets are. They are not part of the project: see docs/data.md."""

import os
import runpy
from collections.abc import Callable
from pathlib import Path

DATA = Path(os.environ.get("LVQSCOPE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
PUBLISHED_DEAD = {"sample7": 0.32, "sample12": 0.39, "sample29": 0.24}
"""The share of dead sperm in each sample of `livedead`."""


def scorer() -> Callable[..., dict[str, float]]:
    """The data sets' own score of detection. It takes the objects, the truth and their typical length."""
    return runpy.run_path(str(DATA.parent / "tools" / "score_objects.py"))["score"]
