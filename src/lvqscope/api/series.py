"""Gather a data set's frames into time series, and the sightings in those into tracks."""

import posixpath

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.wording import counted, natural_key
from lvqscope.detectors.series import continues_series
from lvqscope.detectors.tracking import follow
from lvqscope.io.stored_frames import TIME


def time_series(objects: pd.DataFrame, images: pd.DataFrame, recognise: bool) -> dict[str, Array]:
    """Each frame's `series`, its `moment` in it, from 0, and the series' number of `moments`.

    A series has the name of its first frame. A still frame has none, and is its own only moment.
    `images` has the known series, in order. With `recognise`, others are told from the accepted `objects`.
    A frame `repeats` if it has the objects of the one before, but too few to prove a series.
    """
    files, pages, series = (images[name].to_numpy() for name in ("image", "page", "series"))
    keys = list(zip(series, images["moment"], map(natural_key, files), pages, strict=True))
    order = np.array(sorted(range(len(keys)), key=keys.__getitem__), int)
    places, known = np.argsort(order), series[order] != ""
    continues, repeats = known & _as_before(series[order]), np.zeros(len(images), bool)
    if recognise and len(images) > 1:
        sizes, folders = images[["columns", "rows"]].to_numpy(), np.array([*map(posixpath.dirname, files)])
        alike = (series, images["sample"].to_numpy(), *sizes.T, folders)
        accepted = objects[objects["accepted"]]
        recognised, repeats = continues_series(
            accepted[["x", "y"]].to_numpy(),
            accepted["length"].to_numpy(),
            places[accepted["frame"]],
            sizes[order],
            ~known & np.all([_as_before(column[order]) for column in alike], axis=0),
        )
        continues |= recognised
    starts, runs = np.flatnonzero(~continues), np.cumsum(~continues)[places] - 1
    names = [f"{files[row]}, page {pages[row]}" if pages[row] > 1 else files[row] for row in order[starts]]
    moments = np.bincount(runs)[runs]
    return {
        "series": np.where(moments > 1, np.array(names, object)[runs], ""),
        "moment": places - starts[runs],
        "moments": moments,
        "repeats": repeats[places],
    }


def first_sightings(objects: pd.DataFrame, images: pd.DataFrame) -> Array:
    """For each object, the row in which its cell was first seen. Both tables have `time_series`' columns."""
    firsts = np.arange(len(objects))
    if not images["moment"].any():
        return firsts
    sightings = objects[objects["accepted"] & (objects["moments"] > 1)]
    for _, own in sightings.groupby(images["series"].to_numpy()[sightings["frame"]]):
        size = images.loc[own["frame"].iloc[0], ["columns", "rows"]].to_numpy(float)
        cells = follow(own[["x", "y"]].to_numpy(), own["moment"].to_numpy(), own["length"].median(), size)
        firsts[own.index] = own.index[cells]
    return firsts


def series_notes(objects: pd.DataFrame, images: pd.DataFrame) -> list[str]:
    notes = []
    if len(frames := images[images["moments"] > 1]):
        cells = objects.loc[objects["accepted"] & (objects["moments"] > 1), "cell"]
        stated = frames["axes"].str.contains(f"{TIME}=").all()
        notes.append(
            f"{len(frames):,} frames, such as {frames['series'].iloc[0]}, show "
            f"{counted(frames['series'].nunique(), 'field')} over time. Their {len(cells):,} sightings form "
            f"{counted(cells.nunique(), 'track')}, and counts are of the cells in view at one moment."
            + ("" if stated else " If these are exported frames of different fields, set `stacks: fields`.")
        )
    if len(frames := images[images["repeats"]]):
        notes.append(
            f"In {counted(len(frames), 'frame')}, such as {frames['image'].iloc[0]}, most objects lie where "
            "they did in the frame before, and are counted again. If that is one field, set `stacks` to "
            "focus or time. If not, they may be dirt on the camera."
        )
    return notes


def _as_before(values: Array) -> Array:
    return (values == np.roll(values, 1)) & (np.arange(len(values)) > 0)


def stills(count: int) -> dict[str, Array]:
    """The columns of objects that are each seen once."""
    return {"cell": np.arange(count), "moment": np.zeros(count, int), "moments": np.ones(count, int)}
