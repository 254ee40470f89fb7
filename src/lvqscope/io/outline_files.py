"""The outlines of one image for other programs: GeoJSON as QuPath reads it, or a set of ImageJ ROIs."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import cv2
import numpy as np
import pandas as pd
from roifile import ROI_TYPE, ImagejRoi

from lvqscope.core.arrays import Array
from lvqscope.io.file_names import file_name

_TO_CORNER = 0.5
"""Both count from the first pixel's corner, and lvqscope from its centre."""
_TOLERANCE, _RELATIVE_TOLERANCE = 0.5, 0.015
"""How far a GeoJSON polygon may cut corners: the lesser of these pixels and this share of the area's root."""
_FEATURE = '{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[%s]]},"properties":%s}'
_compact_json = json.JSONEncoder(separators=(",", ":")).encode


def write_outlines(folder: Path, kind: str, objects: pd.DataFrame, outlines: Array) -> None:
    """`objects` has the `image`, `object_id`, `page` and `class` of each outline, all of one image."""
    suffix, write = _FORMATS[kind]
    image = Path(objects["image"].iloc[0])
    (folder / image.parent).mkdir(parents=True, exist_ok=True)
    write(folder / image.parent / f"{file_name(image.name)}{suffix}", objects, outlines)


def _write_geojson(path: Path, objects: pd.DataFrame, outlines: Array) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('{"type":"FeatureCollection","features":[')
        for row, (name, page, kind) in enumerate(_facts(objects)):
            properties = {"objectType": "annotation", "name": name, "page": page}
            properties |= {"classification": {"name": kind}} if kind else {}
            file.write(",\n" if row else "\n")
            ring = _ring(outlines[row])
            # One format string is four times as quick as `json`.
            points = ",".join(["[%.2f,%.2f]"] * len(ring)) % tuple(ring.ravel().tolist())
            file.write(_FEATURE % (points, _compact_json(properties)))
        file.write("\n]}\n")


def _ring(outline: Array) -> Array:
    """Closed and counter-clockwise, as RFC 7946 wants, with the outline's area and just enough corners."""
    area = cv2.contourArea(corners := outline.astype(np.float32), oriented=True)
    corners = corners[::-1] if area < 0 else corners
    fewer = cv2.approxPolyDP(corners, min(_TOLERANCE, _RELATIVE_TOLERANCE * abs(area) ** 0.5), closed=True)
    if remaining := cv2.contourArea(fewer):
        centre = np.array(cv2.mean(fewer)[:2])
        corners = centre + (fewer[:, 0] - centre) * abs(area / remaining) ** 0.5
    return np.concatenate([corners, corners[:1]]) + _TO_CORNER


def _write_rois(path: Path, objects: pd.DataFrame, outlines: Array) -> None:
    is_stack = objects["page"].max() > 1
    with ZipFile(path, "w") as archive:
        for (name, page, kind), outline in zip(_facts(objects), outlines, strict=True):
            label = f"{name.rpartition('#')[2]} {kind}".strip()
            roi = ImagejRoi.frompoints(outline + _TO_CORNER, name=label)
            roi.roitype, roi.position = ROI_TYPE.POLYGON, page if is_stack else 0
            archive.writestr(ZipInfo(f"{file_name(label)}.roi"), roi.tobytes())


def _facts(objects: pd.DataFrame) -> list[tuple[str, int, str]]:
    return list(zip(*(objects[name].tolist() for name in ("object_id", "page", "class")), strict=True))


_FORMATS: Mapping[str, tuple[str, Callable[[Path, pd.DataFrame, Array], None]]] = {
    "geojson": (".geojson", _write_geojson),
    "imagej": (".rois.zip", _write_rois),
}
