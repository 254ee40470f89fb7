"""Each accepted object's `label` and `chosen`, and the labels that could not be used."""

from pathlib import Path

import pandas as pd

from lvqscope.workfiles.packed import PackedArchive, write_packed


def write_object_labels(path: Path, labels: pd.DataFrame, problems: pd.DataFrame) -> None:
    write_packed(path, {"labels": labels, "problems": problems})


def read_object_labels(path: Path) -> pd.DataFrame:
    with PackedArchive(path) as archive:
        return archive.table("labels")


def read_label_problems(path: Path) -> pd.DataFrame:
    with PackedArchive(path) as archive:
        return archive.table("problems")
