"""One batch of segmented frames: a row for each object, its outline, and a row for each frame."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from lvqscope.api.segmenting import MEASURES, SegmentedFrame, columns_of
from lvqscope.core.arrays import Array, prefixed
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.frames import FrameRef
from lvqscope.core.progress import progress
from lvqscope.core.rounding import OUTLINE_STEP
from lvqscope.workfiles.packed import PackedArchive, joined, packing
from lvqscope.workfiles.packing import FixedPoint

_OUTLINES = {"outlines": FixedPoint(OUTLINE_STEP, (OUTLINE_POINTS, 2), smooth_along=(0, 0))}


def write_segments(path: Path, frames: Iterable[SegmentedFrame]) -> None:
    columns = [columns_of([])]
    with packing(path, _OUTLINES) as archive:
        for frame in frames:
            objects, page = columns_of([frame])
            columns.append((objects | {"frame": objects["frame"] + len(columns) - 1}, page))
            if frame.detections:
                archive.append({"outlines": np.array([one.outline for one in frame.detections.values()])})
        for prefix, parts in zip(("objects", "frames"), zip(*columns, strict=True), strict=True):
            archive.write(prefixed(prefix, joined(parts)))


def read_columns(path: Path) -> tuple[dict[str, Array], dict[str, Array]]:
    """As `columns_of`."""
    with PackedArchive(path) as archive:
        return archive.below("objects"), archive.below("frames")


def read_outlines(path: Path, rows: Array) -> Array:
    with PackedArchive(path) as archive:
        return archive.rows("outlines", rows)


def read_segments(path: Path, work: str = "") -> Iterator[SegmentedFrame]:
    """Frame by frame. With the name of the `work` that is done with them, its progress is logged."""
    objects, frames = read_columns(path)
    ends = np.searchsorted(objects["frame"], np.arange(len(frames["image"]) + 1))
    with PackedArchive(path) as archive:
        outlines = chain.from_iterable(archive.parts("outlines"))
        rows = range(len(ends) - 1)
        for row in progress(rows, work) if work else rows:
            own = [
                objects[name][ends[row] : ends[row + 1]].tolist() for name in ("number", *MEASURES, "reason")
            ]
            detections = {
                number: Detection(x, y, length, width, angle, next(outlines), reason)
                for number, x, y, length, width, angle, reason in zip(*own, strict=True)
            }
            facts = {name: column[row].item() for name, column in frames.items()}
            ref = FrameRef(
                **{name: facts[name] for name in ("image", "page", "axes", "series", "moment")},
                pixel_size=None if np.isnan(facts["pixel_size"]) else facts["pixel_size"],
            )
            shape = facts["rows"], facts["columns"]
            yield SegmentedFrame(ref, shape, facts["content"], facts["sharpness"], detections, facts["lit"])
