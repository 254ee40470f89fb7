"""Where the real data sets are. They are not part of the project: see docs/data.md."""

import os
from pathlib import Path

DATA = Path(os.environ.get("LVQSCOPE_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
