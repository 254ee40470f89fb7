"""Write the frames with outlines coloured by class, and each object's picture into its class's folder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from lvqscope.api.pictures import REJECTED, as_bytes, crop_region, legend, outline_classes, overlay
from lvqscope.core.reading import Reading
from lvqscope.core.scans import is_scan
from lvqscope.io.file_names import file_name
from lvqscope.io.images import FrameReader
from lvqscope.io.pictures import jpeg, lossless
from lvqscope.workfiles.contents import write_contents
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import read_predictions

_SCAN_OVERLAY = 4096
"""In pixels. A scan is reduced to this, but its crops are read at full size."""


def draw_objects(
    *,
    index: Path,
    segments: Sequence[Path],
    predictions: Path | None = None,
    to_contents: Path,
    folder: Path,
    source: str,
    pictures: Sequence[str],
    reading: Reading,
) -> None:
    def write(picture: bytes, *names: str) -> None:
        path = to_contents.parent.joinpath(*names)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture)

    store, answers = (
        StoredObjects(index, segments=segments),
        read_predictions(predictions) if predictions else None,
    )
    classes, colours = outline_classes(store.found["accepted"].to_numpy(), answers)
    found = store.found.assign(kind=classes)
    if "overlays" in pictures:
        write(legend(colours), "legend.png")
    reader = FrameReader(folder, reading)
    for objects, outlines in store.by_image(found):
        *folders, name = (image := objects["image"].iloc[0]).split("/")
        by_page = objects.groupby("page").indices
        for ref in reader.refs(image):
            shown, whole = by_page.get(ref.page, []), reader.extent(ref)
            is_reduced = is_scan(whole)
            picture, own = (
                as_bytes(reader.read(ref, _SCAN_OVERLAY if is_reduced else None)),
                objects.iloc[shown],
            )
            if "overlays" in pictures:
                zoom = np.divide(picture.shape[1::-1], (whole.width, whole.height))
                own_colours = [colours.get(kind, REJECTED) for kind in own["kind"]]
                drawn = overlay(picture, (outlines[shown] + 0.5) * zoom - 0.5, own_colours)
                page = f".page{ref.page}" if ref.page > 1 else ""
                write(jpeg(drawn, quality=92), "overlays", *folders, f"{file_name(name)}{page}.jpg")
            for identifier, kind, outline in zip(own["object_id"], own["kind"], outlines[shown], strict=True):
                if kind and "crops" in pictures:
                    region = whole if source == "crops" else crop_region(outline)
                    cut = (
                        as_bytes(reader.read(replace(ref, region=region)))
                        if is_reduced
                        else region.of(picture)
                    )
                    write(lossless(cut), "crops", file_name(kind), f"{file_name(identifier)}.png")
    write_contents(to_contents)
