"""Write the frames with outlines coloured by class, and each object's picture into its class's folder."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.api.findings import object_classes
from lvqscope.api.pictures import REJECTED, as_bytes, class_colours, crop, legend, overlay
from lvqscope.io.file_names import file_name
from lvqscope.io.images import read_frames
from lvqscope.io.pictures import jpeg, lossless
from lvqscope.workfiles.contents import write_contents
from lvqscope.workfiles.objects import StoredObjects
from lvqscope.workfiles.predictions import read_predictions

_UNCLASSIFIED = "unlabelled"


def draw_objects(
    *,
    index: Path,
    segments: Sequence[Path],
    predictions: Path | None = None,
    to_contents: Path,
    folder: Path,
    source: str,
    pictures: Sequence[str],
) -> None:
    def write(picture: bytes, *names: str) -> None:
        path = to_contents.parent.joinpath(*names)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(picture)

    store, answers = (
        StoredObjects(index, segments=segments),
        read_predictions(predictions) if predictions else None,
    )
    classes = [name or _UNCLASSIFIED for name in object_classes(len(store.objects), answers)]
    found = store.found.assign(kind="")
    found.loc[found["accepted"], "kind"] = classes
    colours = class_colours(sorted({*classes, *(answers.samples["class"] if answers else ())}))
    if "overlays" in pictures:
        write(legend(colours), "legend.png")
    for objects, outlines in store.by_image(found):
        *folders, name = (image := objects["image"].iloc[0]).split("/")
        for ref, pixels in read_frames(folder, image):
            shown = (objects["page"] == ref.page).to_numpy()
            picture, own = as_bytes(pixels), objects[shown]
            if "overlays" in pictures:
                drawn = overlay(
                    picture, outlines[shown], [colours.get(kind, REJECTED) for kind in own["kind"]]
                )
                page = f".page{ref.page}" if ref.page > 1 else ""
                write(jpeg(drawn, quality=92), "overlays", *folders, f"{file_name(name)}{page}.jpg")
            for identifier, kind, outline in zip(own["object_id"], own["kind"], outlines[shown], strict=True):
                if kind and "crops" in pictures:
                    cut = picture if source == "crops" else crop(picture, outline)
                    write(lossless(cut), "crops", file_name(kind), f"{file_name(identifier)}.png")
    write_contents(to_contents)
