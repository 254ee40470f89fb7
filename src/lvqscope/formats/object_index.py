"""A data set's objects and frames: objects.csv and images.csv for users, work/objects.npz for stages."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lvqscope.formats.archive import Archive, write_archive
from lvqscope.formats.csv_out import write_csv

_OBJECT_COLUMNS = ["object_id", "sample", "image", "x", "y", "length", "width", "angle", "accepted", "reason"]
_FURTHER_COLUMNS = ["page", "length_um", "width_um"]
IMAGE_COLUMNS = ["image", "page", "sample", "accepted", "rejected", "sharpness", "flag"]


def write_objects(
    results: Path, objects: pd.DataFrame, images: pd.DataFrame, batches: Sequence[str], notes: Sequence[str]
) -> None:
    """Beside the public columns, an object has its `batch`, its `slot` among the batch's accepted objects,
    its `frame`, the `content` hash of its image or row, and the `label` that its folder or table gives it."""
    write_csv(objects.filter(items=_OBJECT_COLUMNS + _FURTHER_COLUMNS).round(3), results / "objects.csv")
    write_csv(images[IMAGE_COLUMNS].round(3), results / "images.csv")
    entries = {"objects": objects, "images": images[IMAGE_COLUMNS], "batches": batches, "notes": notes}
    write_archive(results / "work" / "objects.npz", entries)


def read_objects(results: Path) -> tuple[pd.DataFrame, pd.DataFrame, list[str], list[str]]:
    """Objects, frames, the batches' names, and notes for the report."""
    with Archive(results / "work" / "objects.npz") as archive:
        return (
            archive.table("objects"),
            archive.table("images"),
            archive.value("batches"),
            archive.value("notes"),
        )
