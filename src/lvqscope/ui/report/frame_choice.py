"""Which frames the report shows: the doubtful ones first, and then a usual one of each sample."""

from itertools import chain, zip_longest

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.ui.report.found_warnings import real_candidates
from lvqscope.ui.report.ordering import in_order

_MOST_SAMPLES_PICTURED = 200
_MOST_DOUBTFUL = 8
_MUCH = 0.3
_FEWEST = 4
"""A frame is doubtful if that share of its objects, and at least this many, are rejected or unsure."""


def choose_frames(
    images: pd.DataFrame, found: pd.DataFrame, unsure: Array, object_length: float, fewest: int
) -> list[tuple[int, str]]:
    """Rows of `images`, each with what is doubtful about it, if anything.

    `unsure` has a flag for each accepted object. Where there are few samples, more frames make up `fewest`.
    """
    candidates, accepted = real_candidates(found, object_length), found.loc[found["accepted"], "frame"]
    kinds = [
        _where_many(~candidates["accepted"], candidates["frame"], "{} of {} objects were rejected"),
        _where_many(pd.Series(unsure, accepted.index), accepted, "The model is unsure of {} of {} objects"),
        [(frame, "The objects look blurred") for frame in _flagged(images, "blurred")],
        [(frame, "No object was accepted") for frame in _flagged(images, "empty")],
    ]
    doubts: dict[int, str] = {}
    for frame, doubt in filter(None, chain(*zip_longest(*kinds))):  # the kinds take turns
        if len(doubts) < _MOST_DOUBTFUL:
            doubts.setdefault(frame, doubt)
    usual = _usual_frames(images, list(doubts))
    others = images.index.difference([*doubts, *usual])
    usual += others[evenly_spread(len(others), max(fewest - len(usual), 0))].tolist()
    return [*doubts.items(), *((frame, "") for frame in usual if frame not in doubts)]


def evenly_spread(size: int, count: int) -> Array:
    count = min(count, size)
    return (2 * np.arange(count) + 1) * size // (2 * max(count, 1))


def _where_many(is_doubtful: pd.Series, frames: pd.Series, wording: str) -> list[tuple[int, str]]:
    counts = is_doubtful.groupby(frames).agg(["sum", "size", "mean"])
    worst = counts[(counts["sum"] >= _FEWEST) & (counts["mean"] > _MUCH)].nlargest(_MOST_DOUBTFUL, "mean")
    return [(frame, wording.format(part, whole)) for frame, part, whole, _ in worst.itertuples()]


def _flagged(images: pd.DataFrame, flag: str) -> list[int]:
    return images[images["flag"] == flag].sort_values("sharpness").index[:_MOST_DOUBTFUL].tolist()


def _usual_frames(images: pd.DataFrame, doubtful: list[int]) -> list[int]:
    """Of each sample, the sound frame whose number of objects is nearest to the sample's median."""
    counts = images["accepted"]
    ranked = images.assign(
        odd=(images["flag"] != "") | images.index.isin(doubtful),
        gap=(counts - counts.groupby(images["sample"]).transform("median")).abs(),
    ).sort_values(["odd", "gap"], kind="stable")
    best = {sample: frame for frame, sample in ranked["sample"].drop_duplicates().items()}
    return [best[sample] for sample in in_order(best)[:_MOST_SAMPLES_PICTURED]]
