"""The report's account of segmentation: what was found, and what was rejected."""

from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd

from lvqscope.api.pictures import outline_classes
from lvqscope.api.prediction import Predictions
from lvqscope.core.arrays import Array
from lvqscope.detectors.rejection import ADVICE
from lvqscope.io.images import FrameReader
from lvqscope.ui.report.frame_choice import choose_frames, evenly_spread
from lvqscope.ui.report.frame_views import FrameView, frame_views
from lvqscope.ui.report.ordering import ordered_by
from lvqscope.workfiles.objects import StoredObjects

_ALIGNED = 48
_FEWEST_FRAMES, _FEWEST_CROPS = 4, 16
_UNSURE_BELOW = 0.6
_REASON_COLOURS = ("#ffd500", "#ff4fd8", "#00e0e0", "#ff5252", "#a0f000", "#b388ff", "#c9a27e", "#bbbbbb")
"""Bright, to stand apart from the classes' colours. The commonest reason gets the first."""


@dataclass(frozen=True)
class Found:
    samples: pd.DataFrame
    reasons: list[tuple[str, str, str]]
    """Each with its colour and what to do about it."""
    flagged: pd.DataFrame
    frames: list[FrameView]
    aligned: list[tuple[str, bytes]]
    unit: str


def describe_found(
    store: StoredObjects,
    predictions: Predictions | None,
    reader: FrameReader,
    crops: bool,
    object_length: float,
    budget: int,
) -> Found:
    """The frames take about `budget` bytes."""
    rejected = store.found.loc[~store.found["accepted"], ["sample", "reason"]]
    reasons = dict(zip(rejected["reason"].value_counts().index, cycle(_REASON_COLOURS)))
    by_reason = rejected.value_counts().unstack(fill_value=0).reindex(columns=list(reasons))
    sizes = ["length_um", "width_um"] if "length_um" in store.objects else ["length", "width"]
    samples = store.images.groupby("sample").agg(frames=("image", "size"), accepted=("accepted", "sum"))
    samples[["length", "width"]] = store.objects.groupby("sample")[sizes].median().reindex(samples.index)
    samples["rejected"] = by_reason.reindex(samples.index, fill_value=0).to_numpy().tolist()

    classes, class_colours = outline_classes(store.found["accepted"].to_numpy(), predictions)
    colours = {(True, reason): colour for reason, colour in reasons.items()} | {
        (False, name): "#" + bytes(round(255 * part) for part in colour).hex()
        for name, colour in class_colours.items()
    }
    kinds = np.where(store.found["accepted"], classes, store.found["reason"])
    fewest = _FEWEST_CROPS if crops else _FEWEST_FRAMES
    chosen = choose_frames(store.images, store.found, _unsure(store, predictions), object_length, fewest)
    rows = evenly_spread(len(store.objects), _ALIGNED)
    return Found(
        samples=ordered_by(samples.reset_index(), "sample"),
        reasons=[(reason, colour, ADVICE.get(reason, "")) for reason, colour in reasons.items()],
        flagged=ordered_by(store.images[store.images["flag"] != ""], "image"),
        frames=frame_views(store, reader, chosen, kinds, colours, object_length, budget),
        aligned=list(zip(store.objects["object_id"].iloc[rows], store.thumbnails(rows), strict=True)),
        unit="µm" if "length_um" in store.objects else "px",
    )


def _unsure(store: StoredObjects, predictions: Predictions | None) -> Array:
    if predictions is None:
        return np.zeros(len(store.objects), bool)
    answers = predictions.objects
    return (((answers["confidence"] < _UNSURE_BELOW) | answers["far"]) & (answers["label"] == "")).to_numpy()
