"""work/labels.npz: each accepted object's `label` and `chosen`, and the labels that could not be used."""

from pathlib import Path

import pandas as pd

from lvqscope.formats.archive import Archive, write_archive


def write_object_labels(results: Path, labels: pd.DataFrame, problems: pd.DataFrame) -> None:
    write_archive(_file(results), {"labels": labels, "problems": problems})


def read_object_labels(results: Path) -> pd.DataFrame:
    with Archive(_file(results)) as archive:
        return archive.table("labels")


def read_label_problems(results: Path) -> pd.DataFrame:
    with Archive(_file(results)) as archive:
        return archive.table("problems")


def _file(results: Path) -> Path:
    return results / "work" / "labels.npz"
