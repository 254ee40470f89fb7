"""Labels name a page of a file. Those on any plane of a focus stack belong to the stack's one frame."""

from operator import attrgetter

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from lvqscope.core.detection import Mark
from lvqscope.core.frames import FrameRef
from lvqscope.io.images import FrameReader
from lvqscope.io.numbered_files import frame_part

_IMAGE_AND_PAGE = attrgetter("image", "page")
_SAME_OBJECT = 0.3
"""Marks on two planes mean one object if they lie closer than this share of the later one's box."""
_POINT_BOX = 25.0
"""In pixels: what stands in for the box of a point."""


def on_frames(labels: pd.DataFrame, reader: FrameReader) -> pd.DataFrame:
    """`labels`, as `read_labels` gives them, with the `image` and `page` of their frames.

    An object that is marked alike in several planes keeps the first of those marks.
    """
    if (moved := moved_to_frames(labels, reader)) is labels:
        return labels
    marks = moved.assign(plane=labels.groupby(["image", "page"]).ngroup())
    marks = marks[labels["in_full"] & np.isfinite(labels["x"])]
    repeated = [row for _, alike in marks.groupby(["image", "page", "label"]) for row in _repeated(alike)]
    return moved.drop(index=repeated).reset_index(drop=True)


def moved_to_frames(rows: pd.DataFrame, reader: FrameReader) -> pd.DataFrame:
    """With the `image` and `page` of each row's frame. The same table, if none has to move."""
    planes = {image for image in rows["image"].unique() if frame_part(image, reader.reading)}
    planes.update(rows.loc[rows["page"] > 1, "image"].unique())
    frames = {
        (image, page): _IMAGE_AND_PAGE(reader.frame_of(FrameRef(image, page)))
        for image in sorted(planes)
        if (reader.folder / image).is_file()
        for page in reader.frame_pages(image)
    }
    if all(page == frame for page, frame in frames.items()):
        return rows
    places = [frames.get(page, page) for page in rows[["image", "page"]].itertuples(False, None)]
    return rows.assign(image=[image for image, _ in places], page=[page for _, page in places])


def _repeated(marks: pd.DataFrame) -> pd.Index:
    boxes = [
        min(shape.box) if isinstance(shape, Mark) and shape.box else _POINT_BOX for shape in marks["shape"]
    ]
    points, planes = marks[["x", "y"]].to_numpy(), marks["plane"].to_numpy()
    neighbours = KDTree(points).query_ball_point(points, _SAME_OBJECT * np.array(boxes))
    return marks.index[[planes[near].min() < plane for near, plane in zip(neighbours, planes, strict=True)]]
