"""One batch of segmented images: a row for each object, its outline, and a row for each frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from lvqscope.arrays import Array
from lvqscope.formats.archive import Archive, prefixed, write_archive
from lvqscope.imaging.objects import OUTLINE_POINTS, Detection

MEASURES = ("x", "y", "length", "width", "angle")


@dataclass(frozen=True)
class Frame:
    image: str
    page: int
    content: int
    """A hash of the pixels, equal for identical images."""
    sharpness: float
    detections: Sequence[Detection] = field(default=(), repr=False)


def write_segments(path: Path, frames: Sequence[Frame]) -> None:
    detections = [detection for frame in frames for detection in frame.detections]
    objects = {name: np.array([getattr(d, name) for d in detections], dtype=float) for name in MEASURES}
    objects["reason"] = np.array([d.reason for d in detections], dtype=str)
    objects["frame"] = np.repeat(np.arange(len(frames)), [len(frame.detections) for frame in frames])
    pages = {
        name: np.array([getattr(f, name) for f in frames])
        for name in ("image", "page", "content", "sharpness")
    }
    outlines = np.array([d.outline for d in detections], dtype=np.float32).reshape(-1, OUTLINE_POINTS, 2)
    write_archive(path, prefixed("objects", objects) | prefixed("frames", pages) | {"outlines": outlines})


def read_columns(path: Path) -> tuple[dict[str, Array], dict[str, Array]]:
    """The columns of the objects and of the frames. An object's `frame` is a row of the latter."""
    with Archive(path) as archive:
        return archive.below("objects"), archive.below("frames")


def read_outlines(path: Path) -> Array:
    with Archive(path) as archive:
        return archive["outlines"]


def read_segments(path: Path) -> Iterator[Frame]:
    objects, frames = read_columns(path)
    measures = np.column_stack([objects[name] for name in MEASURES]).tolist()
    detections = [
        Detection(x, y, length, width, angle, outline, reason)
        for (x, y, length, width, angle), outline, reason in zip(
            measures, read_outlines(path), objects["reason"].tolist(), strict=True
        )
    ]
    ends = np.searchsorted(objects["frame"], np.arange(len(frames["image"]) + 1))
    for row in range(len(frames["image"])):
        facts = {name: column[row].item() for name, column in frames.items()}
        yield Frame(**facts, detections=detections[ends[row] : ends[row + 1]])
