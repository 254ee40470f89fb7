"""Frames as the report shows them: a picture, and over it outlines that stay sharp when it is enlarged."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.frames import FrameRef, Region
from lvqscope.io.images import FrameReader
from lvqscope.io.pictures import jpeg, stretched
from lvqscope.ui.report.ordering import in_order
from lvqscope.workfiles.objects import StoredObjects

_SIDES = (360, 1400)
"""The least and the most pixels on a picture's longer side."""
_BYTES_PER_PIXEL = 0.13
_SMALLEST_OBJECT = 10
"""In pixels of the picture. Rather than shrink its objects further, the report shows a part of a frame."""
_BYTES_PER_OUTLINE = 60
_STEPS_PER_LENGTH = 40
"""Outlines are drawn on a grid this fine, whose whole numbers are short."""


@dataclass(frozen=True)
class Layer:
    """The outlines of one class, or of those that were rejected for one reason."""

    name: str
    rejected: bool
    colour: str
    paths: list[str]
    """In SVG's notation."""


@dataclass(frozen=True)
class FrameView:
    name: str
    sample: str
    doubt: str
    picture: bytes
    size: tuple[int, int]
    """In the outlines' units."""
    is_part: bool
    layers: list[Layer]


def frame_views(
    store: StoredObjects,
    reader: FrameReader,
    chosen: Sequence[tuple[int, str]],
    kinds: Array,
    colours: Mapping[tuple[bool, str], str],
    object_length: float,
    budget: int,
) -> list[FrameView]:
    """`kinds` has each found object's class or reason, and `colours` a colour for each (rejected, kind)."""
    bytes_each = budget / max(len(chosen), 1)
    side = int(np.clip(math.sqrt(bytes_each / _BYTES_PER_PIXEL), *_SIDES))
    inside = store.found["frame"].isin([frame for frame, _ in chosen]).to_numpy()
    found = store.found[inside].assign(kind=kinds[inside])
    regions = {
        frame: _region(
            store.images.loc[frame],
            found[found["frame"] == frame],
            side / _SMALLEST_OBJECT * object_length,
            int(bytes_each / _BYTES_PER_OUTLINE),
        )
        for frame, _ in chosen
    }
    edges = np.array([regions[frame] for frame in found["frame"]]).reshape(-1, 2, 2)
    centres = found[["x", "y"]].to_numpy()
    found = found[((centres >= edges[:, 0] - 0.5) & (centres < edges[:, 1])).all(axis=1)]
    outlines, scale = store.outlines(found), _STEPS_PER_LENGTH / object_length

    views = []
    for frame, doubt in chosen:
        image, region, own = store.images.loc[frame], regions[frame], (found["frame"] == frame).to_numpy()
        ref = FrameRef(image["image"], image["page"], image["axes"], region)
        size = (region.width, region.height)
        views.append(
            FrameView(
                str(ref),
                image["sample"],
                doubt,
                jpeg(stretched(reader.read(ref, longest=side)), quality=70),
                (math.ceil(size[0] * scale), math.ceil(size[1] * scale)),
                size != (image["columns"], image["rows"]),
                _layers(found[own], outlines[own], region, scale, colours),
            )
        )
    return views


def _region(image: pd.Series, found: pd.DataFrame, widest: float, most_objects: int) -> Region:
    """The whole frame, or a part around the object nearest its middle, which in a scan may be bare."""
    size = image[["columns", "rows"]].to_numpy(int)
    centre, points = size / 2, found[["x", "y"]].to_numpy()
    if len(anchors := points[found["accepted"]] if found["accepted"].any() else points):
        centre = anchors[np.abs(anchors - centre).max(axis=1).argmin()]
    if len(points) > most_objects:
        widest = min(widest, 2 * np.sort(np.abs(points - centre).max(axis=1))[most_objects])
    extent = np.minimum(size, max(int(widest), 1))
    corner = np.clip(centre - extent / 2, 0, size - extent).astype(int)
    return Region(*corner.tolist(), *(corner + extent).tolist())


def _layers(
    found: pd.DataFrame,
    outlines: Array,
    region: Region,
    scale: float,
    colours: Mapping[tuple[bool, str], str],
) -> list[Layer]:
    def on_grid(points: Array) -> Array:
        return np.round((points - (region.left, region.top) + 0.5) * scale).astype(np.int32)

    paths: dict[tuple[bool, str], list[str]] = {}
    for one, outline in zip(found.itertuples(), outlines, strict=True):
        path = _polyline(cv2.approxPolyDP(on_grid(outline), 1, closed=True)[:, 0]) + "z"
        if one.accepted:
            front = np.array([np.cos(np.radians(one.angle)), -np.sin(np.radians(one.angle))]) * one.length
            path += _polyline(on_grid(np.array([one.x, one.y]) + np.outer([0.5, 0.7], front)))
        paths.setdefault((not one.accepted, one.kind), []).append(path)
    return [
        Layer(name, rejected, colours[rejected, name], paths[rejected, name])
        for rejected in (False, True)
        for name in in_order(name for kind, name in paths if kind == rejected)
    ]


def _polyline(points: Array) -> str:
    steps = " ".join(map(str, np.diff(points, axis=0).ravel())).replace(" -", "-")
    return f"M{points[0, 0]} {points[0, 1]}" + (steps and f"l{steps}")
