"""One table of a data set's objects and one of its frames, from batches of segmented frames."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from lvqscope.api.pixel_sizes import check_one_magnification, pixel_sizes
from lvqscope.api.segmenting import MEASURES
from lvqscope.api.series import first_sightings, stills, time_series
from lvqscope.core.arrays import Array
from lvqscope.core.names import Source
from lvqscope.core.reading import Stacks
from lvqscope.detectors.quality import BLURRED_BELOW
from lvqscope.io.feature_table import FeatureTable
from lvqscope.io.folders import NO_PLACES, Places, crop_class, sample_of

_OBJECT_COLUMNS = [
    "object_id",
    "sample",
    "image",
    *MEASURES,
    "accepted",
    "reason",
    "page",
    "area",
    "perimeter",
    "track",
]
_OPTIONAL_COLUMNS = ["length_um", "width_um", "area_um2", "perimeter_um"]
IMAGE_COLUMNS = ["image", "page", "sample", "accepted", "rejected", "sharpness", "flag", "axes", "series"]


def object_tables(
    batches: Iterable[tuple[Mapping[str, Array], Mapping[str, Array]]],
    source: Source,
    default_sample: str,
    class_folders: bool = False,
    pixel_size: float | None = None,
    places: Places = NO_PLACES,
    stacks: Stacks = "auto",
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each batch is as `columns_of` gives it. One that shows a frame again amends it, object by object.

    Beside the public columns, an object has its `batch`, its row there (`detection`), its `slot` among the
    batch's accepted objects, its `frame` and `number` in it, the frame's `content`, the `label` that its
    folder gives it, its `pixel_perimeter`, its `margin` to the border, and whether it is `amended`. It has
    its frame's `moment` and `moments` from `time_series`, and as its `cell` the row of its first sighting.
    """
    objects, images = _concatenated(batches)
    check_one_magnification(images, pixel_size)
    images["sample"] = [
        sample_of(image, source, class_folders, places) or default_sample for image in images["image"]
    ]
    images["label"] = [
        crop_class(image, class_folders, places) if source == "crops" else "" for image in images["image"]
    ]
    images = images.assign(**time_series(objects, images, source == "frames" and stacks != "fields"))
    of_frames = images[["image", "page", "sample", "label", "content", "moment", "moments"]]
    objects = pd.concat([objects, of_frames.take(objects["frame"].to_numpy()).reset_index(drop=True)], axis=1)
    objects["cell"] = first_sightings(objects, images)
    objects["object_id"] = _identifiers(objects, objects.pop("added"), source)
    if (sizes := pixel_sizes(images, pixel_size)) is not None:
        scales = sizes.to_numpy()[objects["frame"], None] ** np.array([1, 1, 2, 1])
        objects[_OPTIONAL_COLUMNS] = objects[["length", "width", "area", "perimeter"]] * scales

    images["accepted"] = np.bincount(objects["frame"][objects["accepted"]], minlength=len(images))
    images["rejected"] = np.bincount(objects["frame"], minlength=len(images)) - images["accepted"]
    images["flag"] = np.select(
        [images["accepted"] == 0, images["sharpness"] < BLURRED_BELOW], ["empty", "blurred"], ""
    )
    return objects, images


def rows_as_objects(table: FeatureTable, default_sample: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The same for a feature table, as if it had been one batch. It has no frames."""
    rows = np.arange(len(table.values))
    objects = {
        "object_id": (rows + 1).astype(str),
        "sample": pd.Series(table.samples).replace("", default_sample),
        "image": "",
        "page": 1,
        **dict.fromkeys([*MEASURES, "area", "perimeter", "pixel_perimeter"], np.nan),
        "accepted": True,
        "reason": "",
        "label": table.labels,
        "content": pd.util.hash_pandas_object(pd.DataFrame(table.values), index=False).to_numpy(),
        "frame": rows,
        **stills(len(rows)),
        "batch": 0,
        "slot": rows,
    }
    return pd.DataFrame(objects), pd.DataFrame(columns=IMAGE_COLUMNS)


def public_columns(objects: pd.DataFrame) -> pd.DataFrame:
    """Those of objects.csv, from all of a data set's objects."""
    tracks = objects["object_id"].take(objects["cell"]).set_axis(objects.index).where(objects["accepted"], "")
    return objects.assign(track=tracks).filter(items=_OBJECT_COLUMNS + _OPTIONAL_COLUMNS)


def _concatenated(
    batches: Iterable[tuple[Mapping[str, Array], Mapping[str, Array]]],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Sorted, so that no result depends on how the images were dealt into batches."""
    found, shown = [], []
    frames_before = 0
    for batch, (columns, frames) in enumerate(batches):
        accepted = columns["reason"] == ""
        places = {"batch": batch, "detection": np.arange(len(accepted)), "slot": accepted.cumsum() - 1}
        found.append(
            pd.DataFrame(
                {**columns, **places, "accepted": accepted, "frame": columns["frame"] + frames_before}
            )
        )
        shown.append(pd.DataFrame(frames))
        frames_before += len(frames["image"])
    objects, images = pd.concat(found, ignore_index=True), pd.concat(shown, ignore_index=True)
    # NumPy, since pandas' own steps would take a tenth of the time that one frame is analysed in.
    names = pd.factorize(images["image"], sort=True)[0]
    _, shown_first, frame_of = np.unique(
        _pairs(names, images["page"]), return_index=True, return_inverse=True
    )
    showing = objects["frame"].to_numpy()
    amended, frame = shown_first[frame_of[showing]] != showing, frame_of[showing]
    keys = _pairs(frame, objects["number"])
    first = np.unique(keys, return_index=True)[1]
    last = len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]
    objects = objects.take(last).assign(
        frame=frame[last], amended=amended[last], added=amended[last] & (first == last)
    )
    return objects.reset_index(drop=True), images.take(shown_first).reset_index(drop=True)


def _pairs(first: Array, second: pd.Series) -> Array:
    """One number that sorts as these two do."""
    return first.astype(np.int64) << 32 | second.to_numpy(np.int64)


def _identifiers(objects: pd.DataFrame, added: pd.Series, source: Source) -> list[str]:
    """The image's path and the object's number in it. Neither a new image nor a label changes another's."""
    images = objects["image"].iloc[np.argsort(added.to_numpy(), kind="stable")]
    numbers = images.groupby(images, sort=False).cumcount().sort_index() + 1
    return [
        image if source == "crops" and number == 1 else f"{image}#{number}"
        for image, number in zip(objects["image"].tolist(), numbers.tolist(), strict=True)
    ]
