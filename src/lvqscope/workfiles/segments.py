"""One batch of segmented frames: a row for each object, its outline, and a row for each frame."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from lvqscope.api.segmenting import MEASURES, SegmentedFrame, columns_of
from lvqscope.core.arrays import Array, prefixed
from lvqscope.core.detection import OUTLINE_POINTS, Detection
from lvqscope.core.frames import FrameRef
from lvqscope.io.archive import Archive, write_archive


def write_segments(path: Path, frames: Sequence[SegmentedFrame]) -> None:
    objects, pages = columns_of(frames)
    outlines = [found.outline for frame in frames for found in frame.detections.values()]
    entries = {"outlines": np.array(outlines, dtype=np.float32).reshape(-1, OUTLINE_POINTS, 2)}
    write_archive(path, prefixed("objects", objects) | prefixed("frames", pages) | entries)


def read_columns(path: Path) -> tuple[dict[str, Array], dict[str, Array]]:
    """As `columns_of`."""
    with Archive(path) as archive:
        return archive.below("objects"), archive.below("frames")


def read_outlines(path: Path) -> Array:
    with Archive(path) as archive:
        return archive["outlines"]


def read_segments(path: Path) -> Iterator[SegmentedFrame]:
    objects, frames = read_columns(path)
    rows = zip(
        *(objects[name].tolist() for name in ("number", *MEASURES, "reason")),
        read_outlines(path),
        strict=True,
    )
    detections = [
        (number, Detection(x, y, length, width, angle, outline, reason))
        for number, x, y, length, width, angle, reason, outline in rows
    ]
    ends = np.searchsorted(objects["frame"], np.arange(len(frames["image"]) + 1))
    for row in range(len(frames["image"])):
        facts = {name: column[row].item() for name, column in frames.items()}
        yield SegmentedFrame(
            FrameRef(
                **{name: facts[name] for name in ("image", "page", "axes", "series", "moment")},
                pixel_size=None if np.isnan(facts["pixel_size"]) else facts["pixel_size"],
            ),
            (facts["rows"], facts["columns"]),
            facts["content"],
            facts["sharpness"],
            dict(detections[ends[row] : ends[row + 1]]),
        )
