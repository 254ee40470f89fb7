"""Labels as marks: where objects are, whatever their class."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef
from lvqscope.core.names import ANY_OBJECT, IN_FRAME, NOT_AN_OBJECT, Marked
from lvqscope.io.corrections import MARKS, What, marks_of, read_corrections
from lvqscope.io.images import FrameReader
from lvqscope.io.label_pages import on_frames
from lvqscope.io.labels import read_labels
from lvqscope.io.spelling import folded

FEWEST_COMPLETE_FRAMES = 2
"""With fewer, none can be held out to see whether a learned detector beats the rules."""
FEWEST_CORRECTIONS = 10
"""With fewer, the rules do well enough to save the minutes that learning takes."""


def read_positions(
    reader: FrameReader,
    labels: Path | None,
    page_labels: Path | None,
    keep: Sequence[str],
    marked: Marked | None,
    corrections: Path | None = None,
) -> pd.DataFrame | None:
    """The user's own labels and the page's in one table, as `on_frames` gives it. None without either."""
    own = [read_labels(labels, reader.folder, keep, marked)] if labels else []
    tables = own + ([read_labels(page_labels, reader.folder, keep)] if page_labels else [])
    positions = on_frames(pd.concat(tables, ignore_index=True), reader) if tables else None
    return with_complete_frames(positions, read_corrections(corrections, reader))


def with_complete_frames(labels: pd.DataFrame | None, corrections: pd.DataFrame) -> pd.DataFrame | None:
    """Adds the marks of the frames that were completed on the page. There, no other marks are `in_full`."""
    complete = corrections[corrections["what"] == What.COMPLETE]
    if complete.empty:
        return labels
    rows = corrections[in_frames(corrections, complete) & corrections["what"].isin([*MARKS, What.COMPLETE])]
    marks = rows[["image", "page", "x", "y"]].assign(
        label="",
        chosen=IN_FRAME,
        source="a frame completed on the page",
        shape=[mark if mark.box else None for mark in marks_of(rows)],
        in_full=True,
    )
    if labels is None or not class_names(labels):
        marks.loc[rows["what"] != What.COMPLETE, "label"] = ANY_OBJECT
    if labels is None:
        return marks.reset_index(drop=True)
    others = labels.assign(in_full=labels["in_full"] & ~in_frames(labels, complete))
    return pd.concat([others, marks], ignore_index=True)


def in_frames(rows: pd.DataFrame, frames: pd.DataFrame) -> Array:
    """For each of `rows`, whether its image and page are among those of `frames`."""
    wanted = set(zip(frames["image"].tolist(), frames["page"].tolist(), strict=True))
    return np.array(
        [frame in wanted for frame in zip(rows["image"].tolist(), rows["page"].tolist(), strict=True)], bool
    )


def in_complete_frames(positions: pd.DataFrame) -> Array:
    """For each row of `with_complete_frames`, whether its frame was completed on the page."""
    from_page = positions["in_full"].to_numpy(bool) & (positions["chosen"].to_numpy() == IN_FRAME)
    return in_frames(positions, positions[from_page]) if from_page.any() else from_page


def completed_work(page_labels: pd.DataFrame, corrections: pd.DataFrame) -> tuple[int, int]:
    """How many frames were completed on the page, and how many objects were added or removed in them."""
    complete = corrections[corrections["what"] == What.COMPLETE].drop_duplicates(["image", "page"])
    added = corrections[corrections["what"] == What.ADDED]
    removed = page_labels[page_labels["label"] == NOT_AN_OBJECT]
    return len(complete), int(in_frames(added, complete).sum() + in_frames(removed, complete).sum())


def worth_learning(frames: int, corrections: int) -> bool:
    """Whether the `completed_work` calls for a learned detector."""
    return frames >= FEWEST_COMPLETE_FRAMES and corrections >= FEWEST_CORRECTIONS


def marks_by_frame(labels: pd.DataFrame) -> dict[FrameRef, list[Mark]]:
    """For each frame with labels, the places that hold an object, from the top down and each once."""
    marks: dict[tuple[str, int], dict[tuple[float, float], Mark]] = {}
    columns = (labels[name].tolist() for name in ("image", "page", "x", "y", "shape"))
    for image, page, x, y, shape, is_object in zip(*columns, _is_object(labels).tolist(), strict=True):
        places = marks.setdefault((image, page), {})
        if is_object:
            places.setdefault((y, x), shape if isinstance(shape, Mark) else Mark(x, y))
    return {
        FrameRef(*frame): [places[at] for at in sorted(places)] for frame, places in sorted(marks.items())
    }


def class_names(labels: pd.DataFrame) -> set[str]:
    """In a form that is the same for every spelling."""
    return {folded(label) for label in labels["label"][_is_object(labels)].unique() if label}


def geometry(labels: pd.DataFrame) -> str:
    """A digest of the marks, to which neither their classes nor their order make a difference."""
    digest = hashlib.sha256()
    for frame, marks in marks_by_frame(labels).items():
        digest.update(repr((frame, [(mark.x, mark.y, mark.box) for mark in marks])).encode())
        for outline in (mark.outline for mark in marks if mark.outline is not None):
            digest.update(outline.tobytes())
    return digest.hexdigest()[:20]


def _is_object(labels: pd.DataFrame) -> Array:
    denials = [name for name in labels["label"].unique() if folded(name) == folded(NOT_AN_OBJECT)]
    return ~labels["label"].isin(denials).to_numpy() & np.isfinite(labels["x"].to_numpy(float))
