"""The report's account of segmentation: what was found, and what was rejected."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.frames import FrameRef, Region
from lvqscope.io.images import read_frame
from lvqscope.io.pictures import jpeg, stretched
from lvqscope.workfiles.objects import StoredObjects

MOST_ROWS = 400
_ALIGNED = 48
_ACCEPTED, _REJECTED, _BROUGHT_IN = (0, 230, 120), (255, 130, 0), (40, 150, 255)
_SUBPIXEL_BITS = 4
_BOLD_FROM = 20  # pixels of length on the page
_WIDEST_SHOWN = 80
"""In typical lengths. Of a larger frame the middle is shown, as outlines would be too small to judge."""


@dataclass(frozen=True)
class Found:
    samples: pd.DataFrame
    reasons: list[str]
    flagged: pd.DataFrame
    overlays: list[tuple[str, bytes]]
    aligned: list[tuple[str, bytes]]
    unit: str


def describe_found(
    store: StoredObjects, folder: Path, crops: bool, overlays: int, object_length: float
) -> Found:
    rejected = store.found[~store.found["accepted"]]
    by_reason = pd.crosstab(rejected["sample"], rejected["reason"])
    sizes = ["length_um", "width_um"] if "length_um" in store.objects else ["length", "width"]
    samples = store.images.groupby("sample").agg(frames=("image", "size"), accepted=("accepted", "sum"))
    samples[["length", "width"]] = store.objects.groupby("sample")[sizes].median().reindex(samples.index)
    samples["rejected"] = by_reason.reindex(samples.index, fill_value=0).to_numpy().tolist()

    frames = _frames_to_show(store.images, overlays * 4 if crops else overlays)
    rows = _spread(len(store.objects), _ALIGNED)
    return Found(
        samples=samples.reset_index(),
        reasons=list(by_reason.columns),
        flagged=store.images[store.images["flag"] != ""],
        overlays=[_overlay(store, folder, frame, 200 if crops else 900, object_length) for frame in frames],
        aligned=list(zip(store.objects["object_id"].iloc[rows], store.thumbnails(rows), strict=True)),
        unit="µm" if "length_um" in store.objects else "px",
    )


def _frames_to_show(images: pd.DataFrame, count: int) -> list[int]:
    """Frames from all over the data set, one of them flagged if there is such a frame."""
    flagged = images.index[images["flag"] != ""][: min(count - 1, 1)]
    return sorted({*_spread(len(images), count - len(flagged)).tolist(), *flagged})


def _spread(size: int, count: int) -> Array:
    count = min(count, size)
    return (2 * np.arange(count) + 1) * size // (2 * max(count, 1))


def _overlay(
    store: StoredObjects, folder: Path, frame: int, side: int, object_length: float
) -> tuple[str, bytes]:
    """The frame's name, and its picture with outlines and a tick on the front of each accepted object."""
    image, page, axes, *size = store.images.loc[frame, ["image", "page", "axes", "columns", "rows"]]
    left, top = (max(round((length - _WIDEST_SHOWN * object_length) / 2), 0) for length in size)
    ref = FrameRef(image, page, axes, Region(left, top, size[0] - left, size[1] - top))
    picture = stretched(read_frame(folder, ref))
    zoom = side / max(picture.shape[:2])
    size = [max(round(length * zoom), 1) for length in picture.shape[1::-1]]
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    picture = picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)

    found = store.found[store.found["frame"] == frame]
    thickness = 2 if found["length"].median() * zoom > _BOLD_FROM else 1

    def draw(points: Array, closed: bool, colour: tuple[int, int, int]) -> None:
        fixed = np.round(((points - (left, top) + 0.5) * zoom - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(picture, [fixed], closed, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    for one, outline in zip(found.itertuples(), store.outlines(found), strict=True):
        colour = _REJECTED if not one.accepted else _BROUGHT_IN if one.amended else _ACCEPTED
        draw(outline, True, colour)
        if one.accepted:
            front = np.array([np.cos(np.radians(one.angle)), -np.sin(np.radians(one.angle))]) * one.length
            draw(np.array([one.x, one.y]) + np.outer([0.5, 0.7], front), False, colour)
    return f"{ref}{' (the middle)' if left or top else ''}", jpeg(picture, quality=80)
