"""Labels as positions in images: read from a table or from annotation files, and written as a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from lvqscope.arrays import Array
from lvqscope.errors import InputError
from lvqscope.formats.annotations import Mark
from lvqscope.formats.csv_out import map_text, unescape, write_csv
from lvqscope.formats.image_names import ImageNames
from lvqscope.formats.images import image_size
from lvqscope.formats.labelme import read_labelme
from lvqscope.formats.listing import list_files, list_images
from lvqscope.formats.spelling import folded, tidy
from lvqscope.formats.tables import Table, listed, read_table
from lvqscope.formats.voc import read_voc
from lvqscope.formats.yolo import class_names, is_yolo, read_yolo

_COLUMNS = {"image": str, "page": int, "x": float, "y": float, "label": str, "chosen": str, "source": str}
_READERS = {".json": read_labelme, ".xml": read_voc}


def read_labels(path: Path, frames: Path, keep: Sequence[str] = ()) -> pd.DataFrame:
    """The labels in a table, an annotation file or a folder of annotation files.

    The columns are image, page, x, y, label, chosen and source. `image` is the path relative to `frames` if
    there is such an image, and as written otherwise. If `keep` names any labels, all others are dropped,
    except those made on the labelling page.
    """
    images = ImageNames(list_images(frames))
    suffix = path.suffix.lower()
    if path.is_dir():
        labels = _from_annotations(path, list_files(path), frames, images)
    elif suffix in _READERS or (suffix == ".txt" and is_yolo(path)):
        labels = _from_annotations(path.parent, [path.name], frames, images)
    else:
        labels = _from_table(path, images)
    labels = labels.astype(_COLUMNS)
    return (_only(labels, keep, path) if keep else labels).reset_index(drop=True)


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


def _from_table(path: Path, images: ImageNames) -> pd.DataFrame:
    table = read_table(path, text=["image", "label", "chosen"], expected=["x", "y", "page"])
    image, x_column, y_column, label = map(table.require, ("image", "x", "y", "label"))
    # A row with neither a label nor a position is a note, or an image that is still to be done.
    table = table.rows(table.cells[[x_column, y_column, label]].notna().any(axis=1).to_numpy())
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
        }
    )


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
        (image, 1, mark.x, mark.y, tidy(mark.label), "", f"{file}, {mark.place}")
        for file, image, marks in _annotated_images(folder, files, frames, images)
        for mark in marks
    ]
    if not rows:
        place = folder / files[0] if len(files) == 1 else folder
        raise InputError(
            f"{place}: found no YOLO, LabelMe or Pascal VOC labels. "
            "For a table of labels, give the path of the table itself."
        )
    return pd.DataFrame(rows, columns=list(_COLUMNS))


def _annotated_images(
    folder: Path, files: list[str], frames: Path, images: ImageNames
) -> Iterator[tuple[str, str, list[Mark]]]:
    """Each annotation file with its image and marks. Notes and other files among them are passed over."""
    candidates = [file for file in map(PurePosixPath, files) if file.suffix.lower() in (*_READERS, ".txt")]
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
            yield str(file), own_name, read_yolo(path, (np.nan, np.nan), classes_in(path.parent))


def _check_size(path: Path, stated: tuple[int, int], image: Path) -> None:
    actual = image_size(image)
    if stated != actual:
        raise InputError(
            f"{path}: drawn on an image of {stated[0]} × {stated[1]} pixels, but {image} has "
            f"{actual[0]} × {actual[1]}. Use the images that were annotated."
        )
