from datetime import datetime

import openpyxl
import pytest

from lvqscope.core.errors import InputError
from lvqscope.io.folders import crop_class, pooling_notes, sample_of, sample_places
from lvqscope.io.sample_sheet import read_sample_sheet


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "sheet.csv").write_text(text, encoding="utf-8")
        return read_sample_sheet(tmp_path / "sheet.csv")

    return read


def test_a_sheet_as_a_european_spreadsheet_saves_it(read):
    sheet = read(
        "Trap on the roof\n\nSample ID;Group;Date;Air volume (m³);Area [cm²];depth_cm;Chamber depth (mm);by\n"
        "007;North ;1.3.2026;14,4;6,72;-2,5;0,1;Jo\nNA;north;02.03.26;;;;;\n"
    )
    assert sheet.rows.index.tolist() == ["007", "NA"]
    assert sheet.rows["group"].tolist() == ["North", "North"]
    assert sheet.rows["date"].tolist() == ["2026-03-01", "2026-03-02"]
    numbers = sheet.rows[["volume", "area", "depth", "chamber_depth"]]
    assert numbers.iloc[0].tolist() == pytest.approx([14.4, 672, -2.5, 100])
    assert numbers.iloc[1].isna().all()
    assert (sheet.units, sheet.unused) == ({"volume": "m³", "depth": "cm"}, ["by"])


def test_a_workbook_with_real_dates_and_a_sample_that_lost_its_zeros(tmp_path):
    book = openpyxl.Workbook()
    for row in [("sample", "date", "volume"), (7, datetime(2026, 3, 1, 9, 30), 0.5), ("b", "2026-03-02", 2)]:
        book.active.append(row)
    book.save(tmp_path / "sheet.xlsx")
    rows, warnings = read_sample_sheet(tmp_path / "sheet.xlsx").for_samples(["007", "B"])
    assert rows[["date", "volume"]].T.to_dict("list") == {"007": ["2026-03-01", 0.5], "B": ["2026-03-02", 2]}
    assert warnings == []


@pytest.mark.parametrize(
    "dates",
    [
        ("03/04/2026", "13/04/2026"),
        ("4/3/26", "4/13/26"),
        ("2026/4/3", "20260413"),
        ("3rd April 2026", "Apr 13, 2026"),
        ("3-Apr-26", "2026-04-13T08:00:00Z"),
    ],
)
def test_dates_in_any_order_that_the_column_shows(read, dates):
    sheet = read("sample\tdate\na\t{}\nb\t{}\nc\t\n".format(*dates))
    assert sheet.rows["date"].tolist() == ["2026-04-03", "2026-04-13", ""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,date\na,03/04/2026\nb,04/04/2026", "line 2.*day or the month"),
        ("sample,date\na,13/04/2026\nb,04/13/2026", "line 2.*day or the month"),
        ("sample,date\na,2026-01-01\nb,46000", "line 3.*is no date"),
        ("name,group\na,b", 'no column "sample"'),
        ("sample,group\n", "no samples"),
        ("sample,group\na,x\na,y", "line 3.*a row already"),
        ("sample,group\na,x\n,y", "line 3.*names no sample"),
        ("sample,volume\na,1\nb,0", "line 3.*above zero"),
        ("sample,volume\na,2 ml", "line 2.*not a plain number"),
        ("sample,area (in2)\na,1", "mm², cm² or µm²"),
        ("sample,mass,weight (g)\na,1,1", "two columns"),
        ("sample,markers_added,mass\na,100,1", "line 2.*`marker`"),
        ("sample,markers_added,marker\na,100,spore", "line 2.*`mass` or `volume`"),
        ("sample,area,examined_area\na,1,2", "line 2.*larger"),
        ("sample,group,specimen\na,x,s\nb,y,s", "line 3.*another group"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_samples_on_one_side_only_are_named(read):
    sheet = read("sample,group\nc,x\ngone,x\na,y")
    rows, warnings = sheet.for_samples(["a", "b", "c"])
    assert list(rows["group"].items()) == [("c", "x"), ("a", "y"), ("b", "")]
    assert warnings[0].endswith(": b.") and warnings[1].endswith(": gone.")
    with pytest.raises(InputError, match="the samples are called d and e"):
        sheet.for_samples(["d", "e"])


NESTED = ["control/boar1/1.png", "control/boar2/1.png", "treated/boar1/1.png", "treated/boar3/x/1.png"]


@pytest.mark.parametrize(
    ("names", "samples", "pooled"),
    [
        ([], "control control treated treated", "2 samples: control and treated"),
        (["control", "treated"], "control control treated treated", None),
        (["Control\\Boar1"], "control/boar1 control/boar2 treated treated", "1 sample: treated"),
        (["control/boar1/", "boar2", "boar3"], "control/boar1 boar2 treated/boar1 boar3", None),
        (["control", "boar2", "treated"], "control boar2 treated treated", None),
    ],
)
def test_nested_folders_are_samples_if_named_and_else_pooled_with_a_note(names, samples, pooled):
    places = sample_places(NESTED, names, "frames", False)
    assert [sample_of(image, "frames", False, places) for image in NESTED] == samples.split()
    notes = pooling_notes(NESTED, "frames", False, places)
    assert pooled in notes[0] if pooled else not notes


def test_a_name_that_fits_two_folders_is_refused():
    with pytest.raises(InputError, match="control/boar1 and treated/boar1"):
        sample_places(NESTED, ["boar1"], "frames", False)


def test_plain_sample_folders_need_no_places_so_a_sheet_reruns_no_training():
    assert sample_places(["a/1.png", "b/1.png"], ["a", "1"], "frames", False) == {}


def test_each_scan_can_be_a_sample():
    scans = ["day1.tif", "day2.tif", "day3.tif"]
    places = sample_places(scans, ["day1", "day2.tif"], "frames", False)
    assert [sample_of(scan, "frames", False, places) for scan in scans] == ["day1", "day2.tif", "day3.tif"]


def test_a_crops_class_is_the_folder_below_its_nested_sample():
    crops = ["control/boar1/intact/1.png", "control/boar2/damaged/1.png"]
    assert pooling_notes(crops, "crops", True, {})
    places = sample_places(crops, ["boar1", "boar2"], "crops", True)
    assert [(sample_of(crop, "crops", True, places), crop_class(crop, True, places)) for crop in crops] == [
        ("boar1", "intact"),
        ("boar2", "damaged"),
    ]


@pytest.mark.parametrize("gap", ["NA", "n/a", "#N/A", "-", "?"])
def test_a_gap_that_is_written_out_makes_no_replicates(read, gap):
    sheet = read(f"sample,specimen,date,marker,volume（ml）\na,{gap},{gap},{gap},2\nb,{gap},1.3.2026,,3\n")
    assert sheet.rows[["specimen", "date", "marker", "volume"]].to_numpy().tolist() == [
        ["", "", "", 2],
        ["", "2026-03-01", "", 3],
    ]
