"""Labels as positions in images: read from a table or from annotation files, and written as a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark
from lvqscope.core.errors import InputError
from lvqscope.core.names import Marked
from lvqscope.io.annotations import LabelledMark
from lvqscope.io.csv_out import map_text, unescape, write_csv
from lvqscope.io.image_names import ImageNames
from lvqscope.io.images import image_size
from lvqscope.io.label_sources import ANNOTATION_SUFFIXES
from lvqscope.io.labelme import read_labelme
from lvqscope.io.listing import list_files, list_images
from lvqscope.io.spelling import folded, tidy
from lvqscope.io.tables import Table, listed, read_table
from lvqscope.io.voc import read_voc
from lvqscope.io.yolo import class_names, is_yolo, read_yolo

_COLUMNS = {"image": str, "page": int, "x": float, "y": float, "label": str, "chosen": str, "source": str}
_ANY_OBJECT = "object"
"""The class of marks that name none."""
_READERS = {".json": read_labelme, ".xml": read_voc}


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
    images = ImageNames(list_images(frames))
    suffix = path.suffix.lower()
    if path.is_dir():
        labels = _from_annotations(path, list_files(path), frames, images)
    elif suffix in _READERS or (suffix == ".txt" and is_yolo(path)):
        labels = _from_annotations(path.parent, [path.name], frames, images)
    else:
        labels = _from_table(path, images, marked == "all")
    labels = labels.astype(_COLUMNS)
    labels = (_only(labels, keep, path) if keep else labels).reset_index(drop=True)
    with_points = labels.loc[labels["shape"].isna(), "image"].unique()
    labels["in_full"] = marked == "all" if marked else ~labels["image"].isin(with_points)
    if len(labels) and labels["in_full"].all() and (labels["label"] == "").all():
        labels["label"] = _ANY_OBJECT
    return labels


def write_labels(path: Path, labels: pd.DataFrame) -> None:
    """Replace `path` with these labels. They are on disk when this returns."""
    write_csv(labels[["image", "x", "y", "label", "page", "chosen"]], path)


def _only(labels: pd.DataFrame, keep: Sequence[str], path: Path) -> pd.DataFrame:
    own = labels["chosen"] == ""
    found = sorted(labels.loc[own, "label"].unique())
    for name in keep:
        if found and folded(name) not in map(folded, found):
            raise InputError(f'{path}: there is no label "{name}" to keep. The labels are {listed(found)}.')
    return labels[~own | map_text(labels["label"], folded).isin([folded(name) for name in keep])]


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
        name: _image([name], images, f"{path}, line {line}") or name
        for line, name in names.drop_duplicates().items()
    }
    chosen, file = table.find("chosen"), path.name
    return pd.DataFrame(
        {
            "image": names.map(resolved),
            "page": _pages(table),
            "x": x,
            "y": y,
            # Only write_labels makes a `chosen` column, and what it wrote has no stray spaces to tidy.
            "label": map_text(labels, tidy) if chosen is None else labels,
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


def _image(names: Sequence[str], images: ImageNames, source: str) -> str | None:
    """The image meant by the first of `names` that is unambiguous, or None if there is no such image."""
    ambiguity = ""
    for name in names:
        candidates = images.candidates(name)
        if len(candidates) == 1:
            return candidates[0]
        if candidates:
            ambiguity = f'"{name}" could be any of the images {listed(candidates, 3)}'
    if ambiguity:
        raise InputError(f"{source}: {ambiguity}. Give its folder and extension too.")
    return None


def _from_annotations(folder: Path, files: list[str], frames: Path, images: ImageNames) -> pd.DataFrame:
    rows = [
        (image, 1, mark.x, mark.y, tidy(label), "", f"{file}, {place}", mark if mark.box else None)
        for file, image, marks in _annotated_images(folder, files, frames, images)
        for mark, label, place in marks
    ]
    if not rows:
        place = folder / files[0] if len(files) == 1 else folder
        raise InputError(
            f"{place}: found no YOLO, LabelMe or Pascal VOC labels. "
            "For a table of labels, give the path of the table itself."
        )
    return pd.DataFrame(rows, columns=[*_COLUMNS, "shape"])


def _annotated_images(
    folder: Path, files: list[str], frames: Path, images: ImageNames
) -> Iterator[tuple[str, str, list[LabelledMark]]]:
    """Each annotation file with its image and marks. Notes and other files among them are passed over."""
    candidates = [file for file in map(PurePosixPath, files) if file.suffix.lower() in ANNOTATION_SUFFIXES]
    stem_counts = Counter(file.stem for file in candidates)
    classes_in = cache(class_names)
    for file in candidates:
        path = folder / file
        own_name = str(file.with_suffix(""))
        yolo_twin = f"/{own_name}".replace("/labels/", "/images/")  # train/labels/1.txt, train/images/1.png
        names = [own_name, yolo_twin, str(path.absolute().with_suffix(""))]
        # A name can do without its folder only if that folder neither tells files apart nor is a sample.
        needs_folder = stem_counts[file.stem] > 1 or images.has_folder(file.parent.name)
        names += [] if needs_folder else [file.stem]
        if reader := _READERS.get(file.suffix.lower()):
            if annotation := reader(path):
                # The file's own name comes first: copies and renamed files keep a stale name inside.
                image = _image(names + ([] if needs_folder else annotation.image_names), images, str(path))
                if image and annotation.image_size:
                    _check_size(path, annotation.image_size, frames / image)
                yield str(file), image or own_name, annotation.marks
        elif image := _image(names, images, str(path)):
            yield str(file), image, read_yolo(path, image_size(frames / image), classes_in(path.parent))
        elif is_yolo(path):  # without an image there are no positions, but the labels must still be listed
            marks = read_yolo(path, (1, 1), classes_in(path.parent))
            yield str(file), own_name, [mark._replace(mark=Mark(np.nan, np.nan)) for mark in marks]


def _check_size(path: Path, stated: tuple[int, int], image: Path) -> None:
    actual = image_size(image)
    if stated != actual:
        raise InputError(
            f"{path}: drawn on an image of {stated[0]} × {stated[1]} pixels, but {image} has "
            f"{actual[0]} × {actual[1]}. Use the images that were annotated."
        )
