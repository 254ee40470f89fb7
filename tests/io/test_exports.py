import json
from datetime import date, datetime
from pathlib import PureWindowsPath
from urllib.parse import unquote

import cv2
import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from roifile import ROI_TYPE, roiread

from lvqscope.io.file_names import file_name
from lvqscope.io.outline_files import write_outlines
from lvqscope.io.xlsx_out import write_workbook

TEXTS = ["=1+1", "{=A1}", "007", "1e5", "2026-03-01", "mailto:a", "<r><t>x</r>", "ü & <b>", "'quoted"]


def test_text_stays_text_in_a_workbook_and_numbers_and_dates_keep_their_types(tmp_path):
    table = pd.DataFrame({"=name": TEXTS, "share": [0.25, np.nan, np.inf] * 3, "day": date(2026, 3, 1)})
    for name in "ab":
        write_workbook({"one": table}, tmp_path / f"{name}.xlsx")
    names, shares, days = openpyxl.load_workbook(tmp_path / "a.xlsx")["one"].columns
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in names] == [
        (text, "s", None) for text in ["=name", *TEXTS]
    ]
    assert [cell.value for cell in shares[1:4]] == [0.25, None, None]
    assert days[1].value == datetime(2026, 3, 1)
    assert (tmp_path / "a.xlsx").read_bytes() == (tmp_path / "b.xlsx").read_bytes()


@given(st.text("./\\:% aCON\n?é", min_size=1))
@example("..")
@example("nul.txt")
def test_any_text_becomes_one_visible_name_that_can_be_read_back(text):
    name = file_name(text)
    assert PureWindowsPath(name).parts == (name,) and not name.startswith(".") and name[-1] not in ". "
    assert name.split(".")[0].upper() not in ("CON", "NUL") and not set(name) & set(":?\n")
    assert unquote(name) == text


def test_long_names_are_cut_and_stay_apart():
    first, second = (file_name("é" * 300 + end) for end in "ab")
    assert first != second and len(first.encode()) < 230


SQUARE = np.array([(1, 1), (5.25, 1), (5.25, 4), (1, 4)], np.float32)
OBJECTS = pd.DataFrame(
    {"image": "s/a.tif", "object_id": ["s/a.tif#1", "s/a.tif#2"], "page": [1, 3], "class": ['"x/%s', ""]}
)


def test_geojson_has_closed_counter_clockwise_rings_from_the_pixels_corner(tmp_path):
    write_outlines(tmp_path, "geojson", OBJECTS, np.array([SQUARE, SQUARE[::-1]]))
    first, second = json.loads((tmp_path / "s/a.tif.geojson").read_text())["features"]
    ring = [[1.5, 1.5], [5.75, 1.5], [5.75, 4.5], [1.5, 4.5], [1.5, 1.5]]
    assert first["geometry"] == second["geometry"] == {"type": "Polygon", "coordinates": [ring]}
    assert first["properties"]["classification"] == {"name": '"x/%s'}
    assert second["properties"] == {"objectType": "annotation", "name": "s/a.tif#2", "page": 3}


@pytest.mark.parametrize("radius", [6, 18, 150])
def test_geojson_keeps_an_outlines_area_and_course_with_few_corners(radius, tmp_path):
    turn = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    outline = 900 + radius * np.c_[np.cos(turn), 0.6 * np.sin(turn) + 0.1 * np.cos(3 * turn)]
    write_outlines(tmp_path, "geojson", OBJECTS[:1], outline[None])
    (feature,) = json.loads((tmp_path / "s/a.tif.geojson").read_text())["features"]
    ring = np.float32(feature["geometry"]["coordinates"][0]) - 0.5
    assert cv2.contourArea(ring) == pytest.approx(cv2.contourArea(np.float32(outline)), 2e-3)
    assert max(abs(cv2.pointPolygonTest(ring, point, True)) for point in outline) < min(0.6, 0.03 * radius)
    assert len(ring) < 25 or radius > 100


def test_imagej_rois_are_polygons_on_their_page(tmp_path):
    write_outlines(tmp_path, "imagej", OBJECTS, np.array([SQUARE, SQUARE + 9]))
    rois = roiread(tmp_path / "s/a.tif.rois.zip")
    assert [(roi.name, roi.position, roi.roitype) for roi in rois] == [
        ('1 "x/%s', 1, ROI_TYPE.POLYGON),
        ("2", 3, ROI_TYPE.POLYGON),
    ]
    assert rois[1].coordinates() == pytest.approx(SQUARE + 9.5)
