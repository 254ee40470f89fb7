"""What a user has said on the labelling page about where objects are. Their classes are labels."""

from enum import StrEnum
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.detection import Mark
from lvqscope.io.csv_out import map_text, unescape
from lvqscope.io.images import FrameReader
from lvqscope.io.label_pages import moved_to_frames
from lvqscope.io.tables import Table, read_table


class What(StrEnum):
    ADDED = "added"
    """An object of its own lies here, which detection missed, rejected or merged with another."""
    FOUND = "found"
    """The same, of an object that detection had right."""
    REPLACED = "replaced"
    """The detection with this centre is not one object."""
    FRONT = "front"
    """The front of the object here points towards `angle`."""
    COMPLETE = "complete"
    """The frame holds no other objects than those that are `ADDED` or `FOUND`."""


MARKS = (What.ADDED, What.FOUND)
_NUMBERS = ["x", "y", "box_width", "box_height", "angle"]
CORRECTION_COLUMNS = {"image": object, "page": int, "what": object} | dict.fromkeys(_NUMBERS, float)


def no_corrections() -> pd.DataFrame:
    return pd.DataFrame(columns=list(CORRECTION_COLUMNS)).astype(CORRECTION_COLUMNS)


def read_corrections(path: Path | None, reader: FrameReader) -> pd.DataFrame:
    """The columns are `CORRECTION_COLUMNS`, and the index is the line in the file."""
    if path is None:
        return no_corrections()
    table = read_table(path, text=["image", "what"], expected=["page", *_NUMBERS])
    rows = pd.DataFrame(
        {name: map_text(table.text(table.require(name)), unescape) for name in ("image", "what")}
    )
    rows = rows.assign(**{name: table.numbers(table.require(name)) for name in ("page", *_NUMBERS)})
    _check(table, rows)
    return moved_to_frames(rows[list(CORRECTION_COLUMNS)].astype(CORRECTION_COLUMNS), reader)


def marks_of(corrections: pd.DataFrame) -> list[Mark]:
    """One for each row, with its box if it has one."""
    rows = corrections[["x", "y", "box_width", "box_height"]].to_numpy(float).tolist()
    return [Mark(x, y, (width, height) if width > 0 and height > 0 else None) for x, y, width, height in rows]


def _check(table: Table, rows: pd.DataFrame) -> None:
    table.refuse(~rows["what"].isin(list(What)).to_numpy(), f"`what` must be one of {', '.join(What)}.")
    lacking = (
        (rows["image"] == "")
        | ~rows["page"].between(1, np.iinfo(np.int32).max)
        | ((rows["what"] != What.COMPLETE) & ~np.isfinite(rows["x"] + rows["y"]))
        | ((rows["what"] == What.FRONT) & ~np.isfinite(rows["angle"]))
    )
    table.refuse(lacking.to_numpy(), "the image, page, position or angle is missing. Delete the row.")
