"""COCO's JSON files, each for many images, as CVAT, Label Studio and Roboflow write them."""

from typing import Any

import numpy as np

from lvqscope.core.detection import Mark
from lvqscope.io.annotations import (
    TO_CENTRE,
    Annotation,
    LabelledMark,
    box_mark,
    pieces_mark,
    point_mark,
    stated_size,
)


def is_coco(document: dict[str, Any]) -> bool:
    """Files of captions have no categories."""
    return {"images", "annotations", "categories"} <= document.keys()


def coco_annotations(document: dict[str, Any]) -> list[Annotation]:
    """One for each image that has any."""
    names, images = (_by_id(document, key) for key in ("categories", "images"))
    marks: dict[str, list[LabelledMark]] = {image: [] for image in images}
    for number, entry in enumerate(document["annotations"], 1):
        place, image, category = f"annotation {number}", str(entry["image_id"]), str(entry["category_id"])
        if image not in images or category not in names:
            missing = f"image {image}" if image not in images else f"category {category}"
            raise ValueError(f"{place} refers to {missing}, which is not listed")
        mark, label = _mark(entry, place), names[category]["name"]
        # CVAT, which adds `attributes`, calls every painted object a crowd.
        if entry.get("iscrowd") in (1, "1") and "attributes" not in entry:
            # As a point without a class, it says that not every object of the frame has a mark of its own.
            mark, label = Mark(mark.x, mark.y), ""
        marks[image].append(LabelledMark(mark, category if label is None else str(label), place))
    return [
        Annotation(
            marks[key], [str(image["file_name"])], stated_size(image.get("width"), image.get("height"))
        )
        for key, image in images.items()
        if marks[key]
    ]


def _by_id(document: dict[str, Any], key: str) -> dict[str, dict[str, Any]]:
    entries: dict[str, dict[str, Any]] = {}
    for entry in document[key]:
        if entries.setdefault(str(entry["id"]), entry) != entry:
            raise ValueError(f"two {key} have the id {entry['id']}")
    return entries


def _mark(entry: dict[str, Any], place: str) -> Mark:
    """Polygons if there are any, or else the box, which also stands for a run-length encoded mask."""
    polygons = entry.get("segmentation")
    if isinstance(polygons, list) and any(polygons):
        polygons = polygons if isinstance(polygons[0], list) else [polygons]
        outlines = [np.array(polygon, float).reshape(-1, 2) - TO_CENTRE for polygon in polygons]
        if outlines := [outline for outline in outlines if len(outline) > 2]:
            return pieces_mark(outlines)
    corner, size = np.array(entry.get("bbox") or [0] * 4, float).reshape(2, 2)
    if corner.any() or size.any():
        return box_mark([corner - TO_CENTRE, corner + size - TO_CENTRE])
    keypoints = np.array(entry.get("keypoints") or [], float).reshape(-1, 3)
    if not keypoints[:, 2].any():
        raise ValueError(f"{place} has no bbox, polygon or keypoint")
    return point_mark(keypoints[keypoints[:, 2] != 0, :2] - TO_CENTRE)
