"""Working files that hold one table."""

from pathlib import Path

import pandas as pd

from lvqscope.io.archive import Archive, write_archive


def write_work_table(path: Path, table: pd.DataFrame) -> None:
    write_archive(path, {"table": table})


def read_work_table(path: Path) -> pd.DataFrame:
    with Archive(path) as archive:
        return archive.table("table")
