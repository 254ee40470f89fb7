"""The report's account of segmentation: what was found, what was rejected, and what to change."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

from lvqscope.arrays import Array
from lvqscope.formats.images import read_image
from lvqscope.formats.pictures import jpeg, stretched
from lvqscope.imaging.objects import Calibration
from lvqscope.imaging.rejection import ADVICE
from lvqscope.report.page import counted, listed, percent
from lvqscope.store import ObjectStore

MOST_ROWS = 400
_ALIGNED = 48
_ACCEPTED, _REJECTED = (0, 230, 120), (255, 130, 0)
_SUBPIXEL_BITS = 4
_BOLD_FROM = 20  # pixels of length on the page
_OTHER_SCALE = 1.5


@dataclass(frozen=True)
class Found:
    samples: pd.DataFrame
    reasons: list[str]
    flagged: pd.DataFrame
    overlays: list[tuple[str, bytes]]
    aligned: list[tuple[str, bytes]]
    unit: str


def describe_found(store: ObjectStore, folder: Path, crops: bool, overlays: int) -> Found:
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
        overlays=[
            (store.images["image"][frame], _overlay(store, folder, frame, 200 if crops else 900))
            for frame in frames
        ],
        aligned=list(zip(store.objects["object_id"].iloc[rows], store.thumbnails(rows), strict=True)),
        unit="µm" if "length_um" in store.objects else "px",
    )


def segmentation_warnings(store: ObjectStore, calibration: Calibration) -> list[str]:
    warnings = []
    flags = store.images.groupby("flag")["image"].agg(list)
    for flag, meaning in (("empty", "No object was accepted in"), ("blurred", "The objects look blurred in")):
        if flag in flags:
            warnings.append(f"{meaning} {counted(len(flags[flag]), 'frame')}: {listed(flags[flag], 4)}.")
    if (store.images["accepted"] == 0).mean() > 0.5:
        other = "bright" if calibration.polarity == "dark" else "dark"
        warnings.append(
            f"Little was found. The search was for {calibration.polarity} objects about "
            f"{calibration.object_length:.0f} pixels long. "
            f"If yours differ, set object_length, or polarity: {other}."
        )
    if calibration.preset == "sperm":  # grains do differ that much
        lengths = (
            store.objects.groupby("image")["length"].agg(["median", "size"]).query("size >= 3")["median"]
        )
        if odd := list(lengths.index[np.abs(np.log(lengths / lengths.median())) > np.log(_OTHER_SCALE)]):
            warnings.append(
                f"The heads are of another size in {counted(len(odd), 'frame')}: {listed(odd, 4)}. "
                "Each magnification needs a data set of its own."
            )
    shares = store.found["reason"].value_counts(normalize=True)
    warnings += [
        f"{percent(share)} of all that was found was rejected as “{reason}”. {ADVICE[reason]}"
        for reason, share in shares.items()
        if reason and share > max(shares.get("", 0), 0.25)
    ]
    return warnings


def _frames_to_show(images: pd.DataFrame, count: int) -> list[int]:
    """Frames from all over the data set, one of them flagged if there is such a frame."""
    flagged = images.index[images["flag"] != ""][: min(count - 1, 1)]
    return sorted({*_spread(len(images), count - len(flagged)).tolist(), *flagged})


def _spread(size: int, count: int) -> Array:
    count = min(count, size)
    return (2 * np.arange(count) + 1) * size // (2 * max(count, 1))


def _overlay(store: ObjectStore, folder: Path, frame: int, side: int) -> bytes:
    """The frame with outlines, and a tick on the front of each accepted object."""
    picture = stretched(read_image(folder / store.images["image"][frame], store.images["page"][frame]))
    zoom = side / max(picture.shape[:2])
    size = [max(round(length * zoom), 1) for length in picture.shape[1::-1]]
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR)
    picture = picture if picture.ndim == 3 else cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB)

    found = store.found[store.found["frame"] == frame]
    thickness = 2 if found["length"].median() * zoom > _BOLD_FROM else 1

    def draw(points: Array, closed: bool, colour: tuple[int, int, int]) -> None:
        fixed = np.round(((points + 0.5) * zoom - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
        cv2.polylines(picture, [fixed], closed, colour, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    for one, outline in zip(found.itertuples(), store.outlines(found) if len(found) else (), strict=True):
        draw(outline, True, _ACCEPTED if one.accepted else _REJECTED)
        if one.accepted:
            front = np.array([np.cos(np.radians(one.angle)), -np.sin(np.radians(one.angle))]) * one.length
            draw(np.array([one.x, one.y]) + np.outer([0.5, 0.7], front), False, _ACCEPTED)
    return jpeg(picture, quality=80)
