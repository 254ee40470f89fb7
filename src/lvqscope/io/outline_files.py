"""The outlines of one image for other programs: GeoJSON as QuPath reads it, or a set of ImageJ ROIs."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from zipfile import ZipFile, ZipInfo

import numpy as np
import pandas as pd
from roifile import ROI_TYPE, ImagejRoi

from lvqscope.core.arrays import Array
from lvqscope.core.polygons import signed_areas
from lvqscope.io.file_names import file_name

_TO_CORNER = 0.5
"""Both count from the first pixel's corner, and lvqscope from its centre."""


def write_outlines(folder: Path, kind: str, objects: pd.DataFrame, outlines: Array) -> None:
    """`objects` has the `image`, `object_id`, `page` and `class` of each outline, all of one image."""
    suffix, write = _FORMATS[kind]
    image = Path(objects["image"].iloc[0])
    (folder / image.parent).mkdir(parents=True, exist_ok=True)
    write(folder / image.parent / f"{file_name(image.name)}{suffix}", objects, outlines + _TO_CORNER)


def _write_geojson(path: Path, objects: pd.DataFrame, outlines: Array) -> None:
    # RFC 7946 wants rings closed and counter-clockwise. One format string is four times as quick as `json`.
    rings = np.where(signed_areas(outlines)[:, None, None] < 0, outlines[:, ::-1], outlines)
    rings = np.concatenate([rings, rings[:, :1]], axis=1)
    points = ",".join(["[%.2f,%.2f]"] * rings.shape[1])
    feature = (
        '{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[' + points + ']]},"properties":%s}'
    )
    with path.open("w", encoding="utf-8") as file:
        file.write('{"type":"FeatureCollection","features":[')
        for row, (name, page, kind) in enumerate(_facts(objects)):
            properties = {"objectType": "annotation", "name": name, "page": page}
            properties |= {"classification": {"name": kind}} if kind else {}
            file.write(",\n" if row else "\n")
            file.write(feature % (*rings[row].ravel().tolist(), json.dumps(properties)))
        file.write("\n]}\n")


def _write_rois(path: Path, objects: pd.DataFrame, outlines: Array) -> None:
    is_stack = objects["page"].max() > 1
    with ZipFile(path, "w") as archive:
        for (name, page, kind), outline in zip(_facts(objects), outlines, strict=True):
            label = f"{name.rpartition('#')[2]} {kind}".strip()
            roi = ImagejRoi.frompoints(outline, name=label)
            roi.roitype, roi.position = ROI_TYPE.POLYGON, page if is_stack else 0
            archive.writestr(ZipInfo(f"{file_name(label)}.roi"), roi.tobytes())


def _facts(objects: pd.DataFrame) -> list[tuple[str, int, str]]:
    return list(zip(*(objects[name].tolist() for name in ("object_id", "page", "class")), strict=True))


_FORMATS: Mapping[str, tuple[str, Callable[[Path, pd.DataFrame, Array], None]]] = {
    "geojson": (".geojson", _write_geojson),
    "imagej": (".rois.zip", _write_rois),
}
