"""The page's file of labels, with whatever columns the user has added to it."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.evaluation.matching import locate_labels
from lvqscope.io.csv_out import map_text, unescape, write_csv
from lvqscope.io.images import FrameReader
from lvqscope.io.label_pages import on_frames
from lvqscope.io.labels import read_labels
from lvqscope.io.tables import read_table
from lvqscope.ui.page.gallery import Answer, Answers, Gallery
from lvqscope.ui.page.shared_table import SharedTable

_COLUMNS = {"image": object, "x": float, "y": float, "label": object, "page": int, "chosen": object}
_USERS = "user:"
"""Stands before the names of the user's columns, so that none can be taken for one of ours."""


def label_table(path: Path, gallery: Gallery) -> SharedTable:
    """Each line also has the `row` of its object in the gallery, or −1."""
    empty = pd.DataFrame(columns=[*_COLUMNS, "row"]).astype(_COLUMNS | {"row": int})
    return SharedTable(path, empty, list(_COLUMNS), partial(_read, gallery=gallery), _write, _write)


def with_users_cells(new: pd.DataFrame, old: pd.DataFrame) -> pd.DataFrame:
    """A note on an object outlasts a change of its label. Both tables have `row`."""
    notes = old.drop_duplicates("row").set_index("row").filter(regex=f"^{_USERS}")
    return new.join(notes, on="row") if len(notes.columns) else new


def answers_in(lines: pd.DataFrame) -> Answers:
    answers: dict[int, Answer] = {}
    disputed = set()
    for row, label, chosen in zip(
        *(lines[name].tolist() for name in ("row", "label", "chosen")), strict=True
    ):
        if row < 0:
            continue
        # A new segmentation can bring several lines to one object. If they disagree, ask again.
        if row not in answers or not answers[row].label:
            answers[row] = Answer(label, chosen)
        elif label not in ("", answers[row].label):
            disputed.add(row)
    return {row: answer for row, answer in answers.items() if row not in disputed}


def _read(path: Path, gallery: Gallery) -> pd.DataFrame:
    labels = read_labels(path, gallery.folder)
    labels = on_frames(labels, FrameReader(gallery.folder, gallery.reading))[list(_COLUMNS)]
    rows = locate_labels(pd.concat([gallery.objects, gallery.rejected], ignore_index=True), labels)
    labels = labels.assign(row=np.where(rows < len(gallery.objects), rows, -1))

    table = read_table(path, text=list(_COLUMNS))
    ours = {table.find(name) for name in _COLUMNS}
    if not (theirs := [column for column in range(len(table.names)) if column not in ours]):
        return labels
    table = read_table(path, text=table.names)
    cells: dict[str, pd.Series] = {}
    for column in theirs:
        name = _USERS + unescape(table.names[column])
        cells[f"{name} {column + 1}" if name in cells else name] = map_text(table.text(column), unescape)
    # A line without a position is a note, which `read_labels` passes over.
    placed = np.isfinite(table.numbers(table.require("x")))
    notes = pd.DataFrame(
        {"image": table.text(table.find("image")), "label": "", "page": 1, "chosen": "", "row": -1}
    )
    lines = pd.concat([labels.set_axis(table.lines[placed]), notes[~placed]]).sort_index()
    return lines.assign(**cells)


def _write(path: Path, lines: pd.DataFrame, start: bytes = b"") -> None:
    theirs = [name for name in lines.columns if name.startswith(_USERS)]
    write_csv(lines[[*_COLUMNS, *theirs]].rename(columns=lambda name: name.removeprefix(_USERS)), path, start)
