"""Feature tables as CellProfiler, EcoTaxa, ilastik, ImageJ and scikit-image write them."""

import numpy as np
import pandas as pd
import pytest

from lvqscope.core.errors import InputError
from lvqscope.io.feature_table import read_feature_table
from lvqscope.stages.import_table import import_table

ROWS = 60
CLASSES = np.repeat(["oak", "pine"], ROWS // 2)


@pytest.fixture
def read(tmp_path):
    """Columns without values of their own are noise. `above` and `below` are further lines of the header."""

    def read_columns(names, values=None, above="", below="", file="t.csv", **options):
        rng = np.random.default_rng(0)
        values = {"label": CLASSES} | (values or {})
        columns = [values.get(name, rng.normal(100, 10, ROWS)) for name in names.split(",")]
        rows = pd.DataFrame(dict(enumerate(columns))).to_csv(index=False, header=False)
        (tmp_path / file).write_text("\n".join(filter(None, [above, names, below, rows])), "utf-8")
        return read_feature_table(tmp_path / file, **options)

    return read_columns


EXPORTS = {
    "CellProfiler": (
        "AreaShape_Area,AreaShape_BoundingBoxArea,Children_Spots_Count,Mean_Spots_AreaShape_Area,"
        "Intensity_MassDisplacement_DNA,AreaShape_CentralMoment_0_1,Neighbors_NumberOfNeighbors_5",
        "ImageNumber,ObjectNumber,Metadata_Dose,Metadata_Dose,Number_Object_Number,Parent_Nuclei,Group_Index,"
        "AreaShape_Center_X,AreaShape_BoundingBoxMinimum_Y,Location_MaxIntensity_X_DNA,Cells_Parent_Nuclei,"
        "Neighbors_FirstClosestObjectNumber_5,TrackObjects_Label_50,Classify_round,Image_Count_Nuclei",
    ),
    "EcoTaxa": (
        "object_area,object_mean,object_width,object_%area,object_feret",
        "object_id,objid,object_lat,object_date,object_time,object_depth_min,object_x,object_bx,object_xmg5,"
        "object_annotation_status,sample_tot_vol,acq_sub_part,process_particle_threshold,img_rank",
    ),
    "ilastik": (
        "Size in pixels,Mean Intensity_0,Radii of the object_1,Convexity",
        "object_id,timestep,labelimage_oid,Predicted Class,Probability of oak,Center of the object_0,"
        "Bounding Box Maximum_1,trackId,RegionCenter_0",
    ),
    "ImageJ": ("Area,Min,Max,Feret,MinFeret,Width,Perim.", "X,YM,BX,XStart,FeretY,Slice,Ch,Frame,!Item"),
    "scikit-image": ("area_bbox,moments_hu-0,euler_number", "centroid-0,centroid_weighted-1,bbox-3"),
    "QuPath": ("Nucleus: Area,Cell: DAB OD mean", "Object ID,Centroid X µm,Centroid Y px"),
    "one's own": (
        "lipid,refractive index,x1,x2,z1,pore number,distance to centre,focus score,rise time,glcm_Id",
        "ParticleID,slide_no,batch,Date,scan date,Elapsed Time (s),"
        "year,pos_x,y (px),latitude,pred,confidence",
    ),
}


@pytest.mark.parametrize("tool", EXPORTS)
def test_only_the_measurements_are_features_and_the_rest_are_named(read, tool):
    measurements, bookkeeping = EXPORTS[tool]
    table = read(f"{bookkeeping},label,{measurements}")
    assert table.columns == measurements.split(",")
    assert all(f'"{name}"' in " ".join(table.notes) for name in bookkeeping.split(","))


def test_bookkeeping_is_told_by_its_values_too(read):
    samples = np.arange(ROWS) % 4
    values = {"sample": samples, "dose": samples * 2.5, "taken": 20240101 + np.arange(ROWS) * 7 % 28}
    assert read("sample,label,dose,taken,area", values).columns == ["area"]


def test_the_config_has_the_last_word_on_a_column(read):
    assert read("label,X,Y,dose,dose,area", ignore=["dose"], use=["x"]).columns == ["X", "area"]


@pytest.mark.parametrize(
    ("telltale", "named"),
    [
        ((CLASSES == "oak") * 1, True),
        (np.where(CLASSES == "oak", np.nan, np.arange(ROWS) ** 2), True),
        (np.abs(np.arange(ROWS) - 14.5) ** 2 * np.resize([1, -1], ROWS), True),
        (np.arange(ROWS) % 2, False),
        (np.random.default_rng(1).normal(CLASSES == "oak"), False),
    ],
)
def test_a_column_that_gives_the_class_away_is_named_and_kept(read, telltale, named):
    table = read("label,area,stain", {"stain": telltale})
    assert table.columns == ["area", "stain"]
    assert ('give the class away, each by itself: "stain".' in "".join(table.notes)) == named


@pytest.mark.parametrize("label", [{}, {"label": "Cells_label"}])
def test_cellprofilers_two_headers_are_joined(read, label):
    table = read("ImageNumber,AreaShape_Area,AreaShape_Area,label", above="Image,Nuclei,Cells,Cells", **label)
    assert table.columns == ["Nuclei_AreaShape_Area", "Cells_AreaShape_Area"]
    assert (table.labels.tolist(), table.lines[0]) == (CLASSES.tolist(), 3)


def test_ecotaxa_gives_its_validated_classes_and_its_samples(read):
    status = np.resize(["validated", "predicted", "dubious"], ROWS)
    values = {"object_annotation_category": CLASSES, "object_annotation_status": status, "sample_id": "007"}
    table = read(",".join([*values, "object_area"]), values, below="[t],,[t],[f]")
    assert table.labels.tolist() == np.where(status == "validated", CLASSES, "").tolist()
    assert (set(table.samples), table.columns) == ({"007"}, ["object_area"])


def test_ilastiks_zero_is_no_class_but_ones_own_is(read):
    labels = np.resize(["0", "oak"], ROWS)
    assert set(read("User Label,Size", {"User Label": labels}).labels) == {"", "oak"}
    assert set(read("label,Size", {"label": labels}).labels) == {"0", "oak"}


@pytest.mark.parametrize(
    ("names", "others"),
    [
        (" ,Label,Area", np.repeat(["a.tif", "b.tif"], 30)),
        (" ,Label,Area", [f"slide {n % 2}:00{n:02}-0100" for n in range(ROWS)]),
        ("Label,Area", np.resize(np.arange(1, 16), ROWS)),
        ("Label,centroid-0,Area", np.resize(np.arange(1, 7), ROWS)),
    ],
)
def test_image_names_and_object_numbers_are_no_classes(read, names, others):
    values = {"Label": others, "Class": CLASSES}
    table = read(names, values)
    assert (set(table.labels), table.columns) == ({""}, ["Area"])
    assert "Set `label_column`" in table.notes[0]
    assert read(f"{names},Class", values).labels.tolist() == CLASSES.tolist()
    assert read(names, values, label="Label").labels[0] == str(others[0])


def test_missing_values_are_no_classes_and_whole_numbers_have_one_spelling(read):
    cells = np.resize(["1.0", "1.0", "1", "2.0", "2.5", "NA", "nan", "None", "-"], ROWS)
    table = read("label,sample,a", {"label": cells, "sample": np.resize(["7", "7.0"], ROWS)})
    assert table.labels[:9].tolist() == ["1", "1", "1", "2.0", "2.5", "", "", "None", "-"]
    assert set(table.samples) == {"7"}


def test_text_that_is_called_xls_is_read_as_text(read):
    assert read("label,Area", file="Results.xls").labels.tolist() == CLASSES.tolist()


def test_a_table_without_classes_stops_the_run_with_the_cause(read, tmp_path):
    read("Label,Area", {"Label": "a.tif"})
    outputs = {f"to_{name}": tmp_path / name for name in ("objects", "images", "index", "features")}
    columns = {"label_column": None, "sample_column": None, "ignore_columns": ()}
    with pytest.raises(InputError, match=r"no row has a class.*`label_column`.*names images"):
        import_table(file=tmp_path / "t.csv", default_sample="", **outputs, **columns)
