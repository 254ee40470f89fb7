"""Gather the batches of a data set into one list of objects and one of frames."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lvqscope.formats.object_index import write_objects
from lvqscope.formats.segments import read_columns
from lvqscope.imaging.quality import BLURRED_BELOW
from lvqscope.names import Source
from lvqscope.planning.layout import crop_class, sample_of


def gather_objects(
    results: Path,
    batches: Sequence[Path],
    *,
    source: Source,
    folder: str,
    class_folders: bool,
    pixel_size: float | None,
) -> None:
    images, objects = _concatenate(batches)
    # Sorted, so that no result depends on how the images were dealt into batches.
    images = images.sort_values(["image", "page"])
    objects["frame"] = (
        pd.Series(np.arange(len(images)), index=images.index).sort_index().to_numpy()[objects["frame"]]
    )
    images = images.reset_index(drop=True)
    objects = objects.sort_values(["frame", "detection"], ignore_index=True)

    unnamed = Path(folder).resolve().name
    images["sample"] = [sample_of(image, source, class_folders) or unnamed for image in images["image"]]
    images["label"] = [
        crop_class(image, class_folders) if source == "crops" else "" for image in images["image"]
    ]
    for column in ("image", "page", "sample", "label", "content"):
        objects[column] = images[column].to_numpy()[objects["frame"]]
    objects["object_id"] = _identifiers(objects, source)
    if pixel_size:
        objects["length_um"], objects["width_um"] = (
            objects["length"] * pixel_size,
            objects["width"] * pixel_size,
        )

    images["accepted"] = np.bincount(objects["frame"][objects["accepted"]], minlength=len(images))
    images["rejected"] = np.bincount(objects["frame"], minlength=len(images)) - images["accepted"]
    images["flag"] = np.select(
        [images["accepted"] == 0, images["sharpness"] < BLURRED_BELOW], ["empty", "blurred"], ""
    )
    write_objects(results, objects, images, [batch.stem for batch in batches], notes=[])


def _concatenate(batches: Sequence[Path]) -> tuple[pd.DataFrame, pd.DataFrame]:
    images, objects = [], []
    frames_before = 0
    for number, batch in enumerate(batches):
        found, frames = (pd.DataFrame(columns) for columns in read_columns(batch))
        accepted = found["reason"] == ""
        objects.append(
            found.assign(
                frame=found["frame"] + frames_before,
                accepted=accepted,
                batch=number,
                detection=np.arange(len(found)),
                slot=accepted.cumsum() - 1,
            )
        )
        images.append(frames)
        frames_before += len(frames)
    return pd.concat(images, ignore_index=True), pd.concat(objects, ignore_index=True)


def _identifiers(objects: pd.DataFrame, source: Source) -> list[str]:
    """The image's path and the object's number in it, so that adding images changes no other identifier."""
    numbers = objects.groupby("image", sort=False).cumcount() + 1
    return [
        image if source == "crops" and number == 1 else f"{image}#{number}"
        for image, number in zip(objects["image"].tolist(), numbers.tolist(), strict=True)
    ]
