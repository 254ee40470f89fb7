"""A data set's objects and frames: two tables for users, and one archive with all columns for stages."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lvqscope.api.object_tables import IMAGE_COLUMNS, public_columns
from lvqscope.io.csv_out import write_csv
from lvqscope.workfiles.packed import PackedArchive, write_packed


def write_object_tables(
    objects: pd.DataFrame, images: pd.DataFrame, to_objects: Path, to_images: Path
) -> None:
    write_csv(public_columns(objects).round(3), to_objects)
    write_csv(images[IMAGE_COLUMNS].round(3), to_images)


def write_index(
    path: Path, objects: pd.DataFrame, images: pd.DataFrame, batches: Sequence[str], notes: Sequence[str]
) -> None:
    """`objects` and `images` are as `object_tables` gives them."""
    write_packed(path, {"objects": objects, "images": images, "batches": batches, "notes": notes})


def read_index(path: Path) -> tuple[pd.DataFrame, pd.DataFrame, list[str], list[str]]:
    """Objects, frames, the batches' names, and notes for the report."""
    with PackedArchive(path) as archive:
        return (
            archive.table("objects"),
            archive.table("images"),
            archive.value("batches"),
            archive.value("notes"),
        )
