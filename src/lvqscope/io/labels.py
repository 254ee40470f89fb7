"""Labels as positions in images: read from a table or from annotation files."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark
from lvqscope.core.errors import InputError
from lvqscope.core.names import ANY_OBJECT, Marked
from lvqscope.io.annotation_files import is_annotation_file, placed_marks
from lvqscope.io.csv_out import map_text, unescape
from lvqscope.io.image_names import ImageNames
from lvqscope.io.listing import list_files, list_images
from lvqscope.io.mask_names import without_tool_outputs
from lvqscope.io.spelling import class_name, folded, quoted, tidy
from lvqscope.io.tables import Table, read_table

_COLUMNS = {"image": str, "page": int, "x": float, "y": float, "label": str, "chosen": str, "source": str}


def read_labels(
    path: Path, frames: Path, keep: Sequence[str] = (), marked: Marked | None = None
) -> pd.DataFrame:
    """The labels in a table, an annotation file or a folder of annotation files.

    The columns are image, page, x, y, label, chosen and source; `shape`, the `Mark` of a box or an outline;
    and `in_full`, whether every object of the frame is marked. Unless `marked` says otherwise, that holds for
    frames with nothing but boxes and outlines. `image` is the path relative to `frames` if there is such an
    image, and as written otherwise. If `keep` names any labels, all others are dropped, except those made on
    the labelling page.
    """
    images = ImageNames(without_tool_outputs(list_images(frames)))
    if path.is_dir():
        labels = _from_annotations(path, list_files(path), frames, images)
    elif is_annotation_file(path):
        labels = _from_annotations(path.parent, [path.name], frames, images)
    else:
        labels = _from_table(path, images, marked == "all")
    labels = labels.astype(_COLUMNS)
    labels = (_only(labels, keep, path) if keep else labels).reset_index(drop=True)
    with_points = labels.loc[labels["shape"].isna(), "image"].unique()
    labels["in_full"] = marked == "all" if marked else ~labels["image"].isin(with_points)
    if len(labels) and labels["in_full"].all() and (labels["label"] == "").all():
        labels["label"] = ANY_OBJECT
    return labels


def _only(labels: pd.DataFrame, keep: Sequence[str], path: Path) -> pd.DataFrame:
    own = labels["chosen"] == ""
    found = sorted(filter(None, labels.loc[own, "label"].unique()))
    for name in keep:
        if found and folded(name) not in map(folded, found):
            raise InputError(f'{path}: there is no label "{name}" to keep. The labels are {quoted(found)}.')
    return labels[~own | map_text(labels["label"], folded).isin([folded(name) for name in ["", *keep]])]


def _from_table(path: Path, images: ImageNames, in_full: bool) -> pd.DataFrame:
    table = read_table(path, text=["image", "label", "chosen"], expected=["x", "y", "page"])
    image, x_column, y_column = map(table.require, ("image", "x", "y"))
    label = table.find("label") if in_full else table.require("label")
    # A row with neither a label nor a position is a note, or an image that is still to be done.
    table = table.rows(
        table.cells[[x_column, y_column, x_column if label is None else label]].notna().any(axis=1).to_numpy()
    )
    names, labels = map_text(table.text(image), unescape), map_text(table.text(label), unescape)
    x, y = table.numbers(x_column), table.numbers(y_column)
    table.refuse((names == "").to_numpy(), "the image is missing. Give every row its image.")
    table.refuse(~np.isfinite(x + y), "x or y is missing. Give the position in pixels, or delete the row.")
    resolved = {
        name: images.meant_by([name], f"{path}, line {line}") or name
        for line, name in names.drop_duplicates().items()
    }
    chosen, file = table.find("chosen"), path.name
    return pd.DataFrame(
        {
            "image": names.map(resolved),
            "page": _pages(table),
            "x": x,
            "y": y,
            # Only the labelling page makes a `chosen` column, and what it wrote has no stray spaces to tidy.
            "label": map_text(labels, class_name) if chosen is None else labels,
            "chosen": map_text(table.text(chosen), tidy),
            "source": [f"{file}, line {line}" for line in table.lines.tolist()],
            "shape": _boxes(table, x, y) if in_full else None,
        }
    )


def _boxes(table: Table, x: Array, y: Array) -> list[Mark | None] | None:
    """Squares from the columns `length` and `width`, which do not say which way an object lies."""
    columns = [column for name in ("length", "width") if (column := table.find(name)) is not None]
    if not columns:
        return None
    sides = np.mean([table.numbers(column) for column in columns], axis=0)
    rows = np.column_stack([x, y, sides]).tolist()
    return [Mark(x, y, (side, side)) if 0 < side < np.inf else None for x, y, side in rows]


def _pages(table: Table) -> Array:
    column = table.find("page")
    pages = np.ones(len(table.lines)) if column is None else table.numbers(column)
    pages = np.where(np.isnan(pages), 1, pages)
    whole = pages == pages.clip(1, np.iinfo(np.int32).max).round()
    table.refuse(~whole, "the page must be a whole number, counting from 1.")
    return pages


def _from_annotations(folder: Path, files: list[str], frames: Path, images: ImageNames) -> pd.DataFrame:
    rows = [
        (image, page, mark.x, mark.y, tidy(label), "", source, mark if mark.box else None)
        for image, page, mark, label, source in placed_marks(folder, files, frames, images)
    ]
    if not rows:
        place = folder / files[0] if len(files) == 1 else folder
        raise InputError(
            f"{place}: found no YOLO, LabelMe, Pascal VOC or COCO labels, and no ImageJ ROIs. "
            "For a table of labels, give the path of the table itself."
        )
    return pd.DataFrame(rows, columns=[*_COLUMNS, "shape"])
