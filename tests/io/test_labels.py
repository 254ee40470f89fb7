import json

import numpy as np
import pandas as pd
import PIL.Image
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lvqscope.core.errors import InputError
from lvqscope.io.csv_out import write_csv
from lvqscope.io.labels import read_labels

IMAGES = ["007/one.png", "007/same.png", "NA/same.png", "NA/Zwei é.v2.png", "top.png"]


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    for name in IMAGES:
        (folder / name).parent.mkdir(exist_ok=True)
        PIL.Image.new("L", (200, 100)).save(folder / name)
    return folder


@pytest.fixture
def read(tmp_path, frames):
    """Write the files, and read the path `at` among them."""

    def read_files(files, at="", **options):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_labels(tmp_path / at, frames, **options)

    return read_files


def points(labels):
    return labels[["image", "x", "y", "label"]].round(6).to_numpy().tolist()


def labelme(*shapes, **fields):
    keys = ("label", "shape_type", "points")
    return json.dumps({"shapes": [dict(zip(keys, shape, strict=True)) for shape in shapes], **fields})


def test_a_table_from_excel_gives_all_columns(read):
    labels = read(
        {"l.csv": "\ufeffMy labels\nLabel;Y;X;Image;Remark\n oak ;2,5;1;top.png;ok\n\nNA;4;3;top.png;\n"},
        "l.csv",
    )
    assert labels.drop(columns=["shape", "in_full"]).to_dict("list") == {
        "image": ["top.png", "top.png"],
        "page": [1, 1],
        "x": [1, 3],
        "y": [2.5, 4],
        "label": ["oak", ""],
        "chosen": ["", ""],
        "source": ["l.csv, line 3", "l.csv, line 5"],
    }


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("007\\one.png", "007/one.png"),
        ("./na/SAME.PNG", "NA/same.png"),
        ("one", "007/one.png"),
        ("one.jpg", "007/one.png"),
        ("zwei e\u0301.v2", "NA/Zwei é.v2.png"),
        ("C:\\Users\\lab\\frames\\007\\same.png", "007/same.png"),
        ("/old/frames/top.png", "top.png"),
        ("NA/one.png", "NA/one.png"),
        ("NA/top.png", "NA/top.png"),
        ("gone/one.png", "gone/one.png"),
    ],
)
def test_image_names_resolve_but_never_to_another_sample(read, written, meant):
    assert read({"l.csv": f"image,x,y,label\n{written},1,2,a\n"}, "l.csv")["image"].tolist() == [meant]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("same.png,1,2,a,1", '"same.png" could be any of the images "007/same.png" and "NA/same.png"'),
        (",1,2,a,1", "the image is missing"),
        ("top.png,,2,a,1", "x or y is missing"),
        ("top.png,1,left,a,1", '"left" in column "y"'),
        ("top.png,1,2,a,0", "the page must be"),
        ("top.png,1,2,a,1.5", "the page must be"),
    ],
)
def test_a_bad_row_is_refused_by_its_line(read, row, message):
    with pytest.raises(InputError, match=f"l.csv, line 3: {message}"):
        read({"l.csv": f"image,x,y,label,page\ntop.png,1,2,a,1\n{row}\n"}, "l.csv")


@given(st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text("'=\",;\t\r\n 1")))
@example([])
@example(["007", "NA", "", "=1+1", "'=1", " a ", "1,5", "a;b;c;d;e;f;g;h", "x\ry", "Total"])
@example(["Mean", "SD", "Min", "Max"])
def test_written_labels_come_back_exactly(tmp_path_factory, frames, texts):
    path = tmp_path_factory.mktemp("labels") / "labels.csv"
    labels = pd.DataFrame({"label": texts}).assign(image="top.png", x=1.125, y=-0.5, page=2, chosen="random")
    write_csv(labels, path)
    assert read_labels(path, frames)[labels.columns].to_dict("list") == labels.to_dict("list")


def test_yolo_boxes_and_polygons_become_their_centres(read):
    labels = read({"one.txt": "0 0.25 0.5 0.1 0.1\n\n1 0 0 0.3 0 0 0.9\n", "top.txt": ""})
    assert points(labels) == [["007/one.png", 49.5, 49.5, "0"], ["007/one.png", 19.5, 29.5, "1"]]
    assert labels["source"].tolist() == ["one.txt, line 1", "one.txt, line 3"]


@pytest.mark.parametrize(
    "names",
    [
        {"labels/train/classes.txt": "yes\r\nno\r\n"},
        {"data.yaml": "names: [yes, no]"},
        {"data.yaml": "names:\n  1: no"},
    ],
)
def test_yolo_classes_get_their_names(read, names):
    assert read({"labels/train/one.txt": "1 0.5 0.5 0.1 0.1", **names}, "labels")["label"].tolist() == ["no"]


def test_annotations_follow_their_sample_folders_and_notes_are_passed_over(read):
    box = "0 0.5 0.5 0.1 0.1"
    notes = {"notes.txt": "geprüft".encode("cp1252"), "settings.json": "{}", "stage.xml": "<stage/>"}
    labels = read({"007/same.txt": box, "NA/same.txt": box, "NA/one.txt": box, **notes})
    assert labels["image"].tolist() == ["007/same.png", "NA/one", "NA/same.png"]


def test_labelme_shapes_become_their_centres(read):
    text = labelme(
        ("a", "polygon", [[0, 0], [1, 0], [2, 0], [10, 0], [10, 4], [0, 4]]),
        ("b", "rectangle", [[10, 10], [20, 30]]),
        ("c", "circle", [[50, 60], [55, 60]]),
        ("d", "point", [[7, 8]]),
        imagePath="..\\top.png",
    )
    assert [row[1:] for row in points(read({"renamed.json": text}, "renamed.json"))] == [
        [4.5, 1.5, "a"],
        [14.5, 19.5, "b"],
        [49.5, 59.5, "c"],
        [6.5, 7.5, "d"],
    ]


def test_the_name_inside_counts_only_if_the_files_own_fits_no_image(read):
    text = labelme(("a", "point", [[1, 1]]), imagePath="top.png")
    assert read({"one.json": text, "other.json": text})["image"].tolist() == ["007/one.png", "top.png"]


def test_keep_drops_the_other_parts_of_a_cell(read):
    text = labelme(("Nucleus", "point", [[1, 1]]), ("Tail", "point", [[9, 9]]))
    assert read({"top.json": text}, keep=["nucleus"])["label"].tolist() == ["Nucleus"]
    with pytest.raises(InputError, match=r'no label "head".*"Nucleus" and "Tail"'):
        read({}, keep=["head"])


def test_keep_spares_the_labels_made_on_the_page(read):
    labels = read({"l.csv": "image,x,y,label,page,chosen\ntop.png,1,2,a,1,random\n"}, "l.csv", keep=["head"])
    assert labels["label"].tolist() == ["a"]


def test_voc_boxes_become_their_centres(read):
    box = "<bndbox><xmin>1</xmin><ymin>11</ymin><xmax>5</xmax><ymax>14</ymax></bndbox>"
    text = f"<annotation><object><name>head</name>{box}<part><name>tip</name></part></object></annotation>"
    assert points(read({"top.xml": text})) == [["top.png", 2, 11.5, "head"]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"top.txt": "0 50 50 10 10"}, "top.txt, line 1.*fractions"),
        ({"top.txt": "0 0.5 0.5 0.1 0.1\n0 0.5"}, "top.txt, line 2"),
        ({"top.txt": "1 0.5 0.5 0.1 0.1", "classes.txt": "head"}, "class 1 has no name"),
        ({"top.txt": "1 0.5 0.5 0.1 0.1", "data.yaml": "train: images"}, "data.yaml.*names"),
        ({"same.txt": "0 0.5 0.5 0.1 0.1"}, "same.txt.*could be any"),
        ({"top.json": '{"shapes": [{"la'}, "top.json.*LabelMe"),
        ({"top.json": labelme(("a", "polygon", []))}, "top.json.*no usable points"),
        ({"top.json": labelme(imageWidth=400, imageHeight=200)}, "400 × 200.*200 × 100"),
        ({"top.xml": "<annotation><object/></annotation>"}, "top.xml.*object 1 has no"),
        ({"coco.json": '{"annotations": []}'}, "found no YOLO"),
    ],
)
def test_unusable_annotations_are_refused_by_name(read, files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@pytest.mark.parametrize(("name", "keep"), [("bull", []), ("visem", []), ("svia", ["S"])])
def test_published_annotations_give_the_published_positions(real_data, name, keep):
    labels = read_labels(real_data / name / "annotations", real_data / name / "frames", keep)
    truth = pd.read_csv(real_data / name / "truth.csv")
    pairs = truth.reset_index().merge(labels, on="image")
    distances = np.hypot(pairs["x_x"] - pairs["x_y"], pairs["y_x"] - pairs["y_y"])
    nearest = distances.groupby(pairs["index"]).min()
    assert len(nearest) == len(truth) == len(labels)
    assert nearest.max() < 1.5  # the truth measures from the image's corner, or from pixel 1


@pytest.fixture
def one_frame(tmp_path):
    (tmp_path / "one").mkdir()
    PIL.Image.new("L", (200, 100)).save(tmp_path / "one" / "a.png")
    return tmp_path / "one"


def one_shape(kind, points):
    return json.dumps({"shapes": [{"label": "oak", "shape_type": kind, "points": points}]})


VOC_BOX = "<xmin>80.5</xmin><ymin>40.5</ymin><xmax>120.5</xmax><ymax>60.5</ymax>"


@pytest.mark.parametrize(
    ("name", "text", "box", "traced"),
    [
        ("a.txt", "0 0.5 0.5 0.2 0.2", (40, 20), False),
        ("a.txt", "0 0.4 0.5 0.5 0.4 0.6 0.5 0.5 0.6", (40, 20), True),
        (
            "a.xml",
            f"<annotation><object><name>oak</name><bndbox>{VOC_BOX}</bndbox></object></annotation>",
            (40, 20),
            False,
        ),
        ("a.json", one_shape("rectangle", [[120, 60], [80, 40]]), (40, 20), False),
        ("a.json", one_shape("circle", [[100, 50], [106, 58]]), (20, 20), False),
        ("a.json", one_shape("polygon", [[80, 50], [100, 40], [120, 50], [100, 60]]), (40, 20), True),
    ],
)
def test_boxes_and_outlines_keep_their_size_and_mark_their_frame_in_full(one_frame, name, text, box, traced):
    (one_frame / name).write_text(text)
    (row,) = read_labels(one_frame / name, one_frame).to_dict("records")
    assert (row["x"], row["y"], *row["shape"].box) == pytest.approx((99.5, 49.5, *box))
    assert (row["shape"].outline is not None, row["in_full"]) == (traced, True)
    assert not read_labels(one_frame / name, one_frame, marked="some")["in_full"].any()


def test_points_mark_their_frame_in_full_only_if_the_config_says_so(one_frame):
    (one_frame / "a.json").write_text(one_shape("point", [[100, 50]]))
    assert not read_labels(one_frame / "a.json", one_frame)["in_full"].any()
    (one_frame / "t.csv").write_text("image,x,y,length,width\na.png,5,6,30,20\n")
    (row,) = read_labels(one_frame / "t.csv", one_frame, marked="all").to_dict("records")
    assert (row["label"], row["shape"].box, row["in_full"]) == ("object", (25, 25), True)
