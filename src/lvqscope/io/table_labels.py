"""The classes in a feature table: which column holds them, and which of its cells name none."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.io.csv_out import map_text
from lvqscope.io.exporters import Exporter, words_of
from lvqscope.io.spelling import class_name, folded, respellings
from lvqscope.io.tables import Table
from lvqscope.io.telltale_columns import ROWS_TO_JUDGE, counts_up

# ImageJ writes the image's title, and after a colon the ROI's name or the slice's.
_IMAGE_TITLE = re.compile(r".+(\.(tiff?|png|jpe?g|bmp|gif|czi|nd2|lif|lsm|avi)\b|:\d{4}-\d{4}).*", re.I)
_OF_REGIONPROPS = {"centroid 0", "bbox 0"}
_LONGEST_CYCLE_OF_CLASSES = 10


def default_label_column(
    table: Table, exporter: Exporter, claimed: Collection[int | None], notes: list[str]
) -> int | None:
    """The first of the usual columns that holds classes. Many tools put something else under "Label"."""
    columns = [c for name in exporter.labels if (c := table.find(name)) is not None and c not in claimed]
    for column in columns:
        if not (content := _other_content(table, column, column != columns[-1])):
            if folded(table.names[column]) != "label":
                notes.append(f'The classes were taken from the column "{table.names[column]}".')
            return column
        notes.append(
            f'The column "{table.names[column]}" {content}, so it was not taken for the classes. '
            "Set `label_column` to the column that holds those."
        )
    return None


def read_classes(table: Table, column: int | None, exporter: Exporter, notes: list[str]) -> Array:
    """Strings; empty for an unlabelled object."""
    written = table.text(column)
    labels = map_text(written, class_name)
    _note_unlabelled(written[(labels == "") & (written != "")], "their label", notes)
    if exporter.no_label and column is not None:
        classes, judge, values = exporter.no_label
        if table.find(classes) == column and (status := table.find(judge)) is not None:
            unconfirmed = map_text(table.text(status), folded).isin(values) & (labels != "")
            _note_unlabelled(table.text(status)[unconfirmed], f'"{judge}"', notes)
            labels = labels.mask(unconfirmed, "")
    changes = respellings(labels)
    notes += [f'The label "{written}" was read as "{usual}".' for written, usual in changes.items()]
    return map_text(labels, lambda label: changes.get(label, label)).to_numpy(object)


def _note_unlabelled(cells: pd.Series, column: str, notes: list[str]) -> None:
    if values := " or ".join(f'"{cell}"' for cell in cells.unique() if cell.strip()):
        notes.append(f"Rows taken as unlabelled because {column} is {values}: {len(cells):,}.")


def _other_content(table: Table, column: int, has_rival: bool) -> str:
    names = table.text(column)
    names = names[names != ""]
    distinct = names.unique()
    if not len(names):
        return "is empty" if has_rival else ""
    # ImageJ's first column has no name, and the next one is its Label.
    beside_imagejs = has_rival and table.names[: column + 1] == ["", "Label"]
    if beside_imagejs or all(_IMAGE_TITLE.fullmatch(name[:300]) for name in distinct):
        return "names images, as in ImageJ"
    if len(names) >= ROWS_TO_JUDGE and len(distinct) > 0.9 * len(names):
        return "names single objects"
    numbers = pd.to_numeric(names, errors="coerce").to_numpy(float)
    if np.isfinite(numbers).all() and numbers.min() >= 1 and len(distinct) > 2:
        expected = has_rival or not _OF_REGIONPROPS.isdisjoint(map(words_of, table.names))
        many = len(distinct) > _LONGEST_CYCLE_OF_CLASSES
        rising = np.mean(np.diff(numbers) > 0) > 0.6
        if (expected and (many or rising)) or (many and counts_up(numbers)):
            return "numbers the objects of each image"
    return ""
