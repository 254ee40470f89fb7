"""Annotations as COCO's exporters, ImageJ, LabelMe and Ultralytics write them."""

import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
import tifffile
from roifile import ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from lvqscope.core.errors import InputError
from lvqscope.io import annotation_files, imagej_rois
from lvqscope.io.images import read_image
from lvqscope.io.labels import read_labels


@pytest.fixture(autouse=True)
def in_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, list):
        with ZipFile(name, "w") as archive:
            for number, roi in enumerate(content):
                archive.writestr(f"{number}.roi", roi.tobytes())
    elif isinstance(content, ImagejRoi):
        Path(name).write_bytes(content.tobytes())
    else:
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content))


def read(files, at="labels", images=("a.png", "b.png"), **options):
    for name in images:
        Path("frames", name).parent.mkdir(parents=True, exist_ok=True)
        PIL.Image.new("L", (200, 100)).save(f"frames/{name}")
    for name, content in files.items():
        write(name, content)
    return read_labels(Path(at), Path("frames"), **options)


def rows(labels, *columns):
    return labels[list(columns or ("image", "x", "y", "label"))].round(3).to_numpy().tolist()


def coco(*annotations, names=("a.png",), size=(200, 100)):
    return {
        "images": [
            {"id": 7 + n, "file_name": name, "width": size[0], "height": size[1]}
            for n, name in enumerate(names)
        ],
        "categories": [{"id": 0, "name": "cells"}, {"id": 3, "name": "oak"}],
        "annotations": [{"image_id": 7, "category_id": 3, **entry} for entry in annotations],
    }


BOX = {"bbox": [80, 40, 40, 20]}
DIAMOND = [80, 50, 100, 40, 120, 50, 100, 60]
RUNS = {"size": [100, 200], "counts": "encoded"}


@pytest.mark.parametrize(
    ("entry", "traced"),
    [
        (BOX, False),
        ({"bbox": ["80", "40", "40.0", "20"], "segmentation": [[]], "category_id": "3"}, False),
        ({**BOX, "segmentation": RUNS, "iscrowd": 0}, False),
        ({**BOX, "segmentation": RUNS, "iscrowd": 1, "attributes": {"occluded": False}}, False),
        ({**BOX, "keypoints": [1, 1, 2]}, False),
        ({"segmentation": [DIAMOND]}, True),
        ({"segmentation": DIAMOND}, True),
        ({"segmentation": [[1, 1, 3, 1, 2, 3], DIAMOND]}, True),
        ({"segmentation": [[80, 40, 95, 40, 90, 60], [120, 40, 105, 40, 110, 60]]}, False),
    ],
)
def test_a_coco_annotation_is_one_mark(entry, traced):
    labels = read({"labels/all.json": coco(entry)})
    assert rows(labels) == [["a.png", 99.5, 49.5, "oak"]]
    (shape,) = labels["shape"]
    assert (shape.box, shape.outline is not None, labels["in_full"].all()) == ((40, 20), traced, True)


def test_a_crowd_is_no_object_and_leaves_its_frame_marked_in_part():
    crowd = {"bbox": [0, 0, 50, 50], "segmentation": RUNS, "iscrowd": 1}
    labels = read({"c.json": coco(BOX, crowd, BOX | {"image_id": 8}, names=["a.png", "b.png"])}, "c.json")
    assert rows(labels, "label", "in_full") == [["oak", False], ["", False], ["oak", True]]


@pytest.mark.parametrize(
    ("file", "at", "name", "image"),
    [
        ("frames/valid/_annotations.coco.json", "frames", "1.png", "valid/1.png"),
        (
            "frames/valid/_annotations.coco.json",
            "frames/valid/_annotations.coco.json",
            "1.png",
            "valid/1.png",
        ),
        ("labels/instances_train.json", "labels", "1.png", "train/1.png"),
        ("labels/result.json", "labels", "D:\\set\\train\\1.png", "train/1.png"),
        ("labels/result.json", "labels", "images/4/0a1b2c3d-2.png", "train/2.png"),
        ("frames/valid/_annotations.coco.json", "frames", "2.png", "2.png"),
    ],
)
def test_coco_images_are_found_but_never_in_another_sample(file, at, name, image):
    labels = read({file: coco(BOX, names=[name])}, at, ["train/1.png", "train/2.png", "valid/1.png"])
    assert labels["image"].tolist() == [image]


def test_an_export_in_two_formats_marks_each_object_once():
    files = {"labels/all.json": coco(BOX), "labels/a.txt": "0 .501 .5 .2 .2", "labels/classes.txt": "oak"}
    assert len(read(files)) == 1


def roi(kind=ROI_TYPE.RECT, name="oak", **fields):
    return ImagejRoi(roitype=kind, name=name, left=80, top=40, right=120, bottom=60, **fields)


def traced(points, kind, **fields):
    shape = ImagejRoi.frompoints(np.reshape(points, (-1, 2)))
    for key, value in {"roitype": kind, "name": "oak", **fields}.items():
        setattr(shape, key, value)
    return shape


PATH = np.array([0, 80, 50, 1, 100, 40, 1, 120, 50, 1, 100, 60, 4], np.float32)


@pytest.mark.parametrize(
    ("shape", "has_outline"),
    [
        (roi(), False),
        (roi(ROI_TYPE.OVAL), True),
        (traced(DIAMOND, ROI_TYPE.POLYGON), True),
        (traced(np.array(DIAMOND, float), ROI_TYPE.FREEHAND), True),
        (roi(multi_coordinates=PATH, shape_roi_size=len(PATH)), True),
    ],
)
def test_an_imagej_area_is_one_mark(shape, has_outline):
    labels = read({"labels/a.roi": shape})
    assert rows(labels) == [["a.png", 99.5, 49.5, "oak"]]
    (mark,) = labels["shape"]
    assert (mark.box, mark.outline is not None, labels["in_full"].all()) == ((40, 20), has_outline, True)


def test_imagej_points_are_classed_by_their_counters_and_text_is_passed_over():
    counted = {"counters": np.array([0, 2], np.uint8), "counter_positions": np.zeros(2, np.uint32)}
    note = roi(subtype=ROI_SUBTYPE.TEXT, text="10 µm", text_name="Arial")
    labels = read({"labels/b.zip": [traced([5, 6, 70, 80], ROI_TYPE.POINT, **counted), note]})
    assert rows(labels) == [["b.png", 5, 6, "counter 0"], ["b.png", 70, 80, "counter 2"]]
    assert not labels["in_full"].any()


@pytest.mark.parametrize(
    ("names", "classes"),
    [
        (["0050-0100", "0001-0050-0100-1", "a1b2c3d4-0000-11ee-8c99-0242ac120002"], ["object"] * 3),
        (["oak", "oak-1", "pine_2", "4 pine", "0050-0100"], ["oak", "oak", "pine", "pine", ""]),
        (["oak-1", "oak-2", "oak-3", "pine-1"], ["oak", "oak", "oak", "pine"]),
        (["stage 1", "stage 1-1", "stage 2"], ["stage 1", "stage 1", "stage 2"]),
        (["grade-1", "grade-1", "grade-2"], ["grade-1", "grade-1", "grade-2"]),
    ],
)
def test_a_roi_is_classed_by_its_name_without_a_serial_number(names, classes):
    assert read({"labels/a.zip": [roi(name=name) for name in names]})["label"].tolist() == classes


def test_a_roi_named_after_its_image_is_classed_by_its_group():
    assert read({"labels/a.roi": roi(name="a", group=2)})["label"].tolist() == ["group 2"]


@pytest.mark.parametrize(
    "name",
    ["b.zip", "b.png.rois.zip", "b_RoiSet.zip", "RoiSet_b.zip", "b_rois.zip", "b/RoiSet.zip", "s/RoiSet.zip"],
)
def test_a_set_of_rois_belongs_to_the_image_that_its_path_names(name):
    labels = read({f"labels/{name}": [roi()], "labels/other.zip": []}, images=["a.png", "s/b.png"])
    assert labels["image"].tolist() == ["s/b.png"]


def test_a_set_of_rois_needs_no_name_beside_a_single_image():
    assert read({"RoiSet.zip": [roi()]}, "RoiSet.zip", ["a.png"])["image"].tolist() == ["a.png"]


def test_rois_keep_their_slice():
    Path("frames").mkdir()
    tifffile.imwrite(
        "frames/s.tif", np.zeros((4, 2, 100, 200), np.uint8), imagej=True, metadata={"axes": "TCYX"}
    )
    rois = [roi(c_position=2, z_position=1, t_position=3), roi(position=2), roi(name="0004-0050-0100")]
    assert read({"labels/s.zip": rois})["page"].tolist() == [3, 2, 4]
    with pytest.raises(InputError, match=r"ROI 1: it lies on a slice that .*s\.tif does not have"):
        read({"labels/s.zip": [roi(position=5)]})


def test_labelme_reserves_two_names():
    square = {"shape_type": "rectangle", "points": [[1, 1], [9, 9]]}
    shapes = [square | {"label": label} for label in ("oak", "__ignore__", "_background_")]
    labels = read({"labels/a.json": {"shapes": shapes}}, keep=["oak"])
    assert rows(labels, "label", "in_full") == [["oak", True], ["", True]]


def test_labelme_pieces_of_one_group_are_one_object_if_they_lie_together():
    def box(x, label, group):
        return {
            "shape_type": "rectangle",
            "points": [[x, 10], [x + 10, 30]],
            "label": label,
            "group_id": group,
        }

    halves, parts = [box(10, "oak", 0), box(24, "oak", 0)], [box(50, "head", 1), box(60, "tail", 1)]
    loose = [box(110, "oak", None), box(120, "oak", None)]
    labels = read({"labels/a.json": {"shapes": halves + parts + loose}})
    assert (labels["x"] + 0.5).tolist() == [22, 55, 65, 115, 125]
    assert labels["shape"][0].box == (24, 20)

    neighbours = [box(80, "oak", 2), box(105, "oak", 2)]  # so this file's groups are not objects
    labels = read({"labels/a.json": {"shapes": halves + neighbours}})
    assert (labels["x"] + 0.5).tolist() == [15, 29, 85, 110]


@pytest.mark.parametrize("tag", range(1, 9))
@pytest.mark.parametrize("suffix", ["jpg", "png"])
@pytest.mark.parametrize("tool", ["LabelMe", "YOLO", "ImageJ"])
def test_a_mark_covers_its_object_whatever_the_orientation_tag(tool, suffix, tag):
    Path("frames").mkdir()
    image, stored, exif = Path(f"frames/a.{suffix}"), np.zeros((48, 80), np.uint8), PIL.Image.Exif()
    stored[8:16, 16:40], exif[274] = 255, tag
    PIL.Image.fromarray(stored).save(image, exif=exif)
    seen = stored if tool == "ImageJ" else np.asarray(PIL.ImageOps.exif_transpose(PIL.Image.open(image)))
    left, top, right, bottom = PIL.Image.fromarray(seen > 128).getbbox()
    height, width = seen.shape
    box = np.array([(left + right) / 2, (top + bottom) / 2, right - left, bottom - top]) / (
        [width, height] * 2
    )
    corners = [[left, top], [right, top], [right, bottom], [left, bottom]]
    name, content = {
        "LabelMe": ("a.json", {"shapes": [{"label": "oak", "points": corners}]}),
        "YOLO": ("a.txt", "0 " + " ".join(map(str, box))),
        "ImageJ": ("a.roi", traced(corners, ROI_TYPE.POLYGON)),
    }[tool]
    (mark,) = read({f"labels/{name}": content}, images=())["shape"]
    y, x = np.nonzero(read_image(image) > 0.5)
    assert (mark.x, mark.y, *mark.box) == pytest.approx((x.mean(), y.mean(), np.ptp(x) + 1, np.ptp(y) + 1))
    assert mark.outline is None or mark.outline.mean(axis=0) == pytest.approx((mark.x, mark.y))


def test_a_stated_size_shows_that_the_tool_ignored_the_tag():
    Path("frames").mkdir()
    exif = PIL.Image.Exif()
    exif[274] = 6
    PIL.Image.new("L", (200, 100)).save("frames/a.jpg", exif=exif)
    labels = read({"labels/c.json": coco({"bbox": [10, 20, 4, 2]}, names=["a.jpg"])}, images=())
    assert rows(labels, "x", "y") == [[78.5, 11.5]]


@pytest.mark.parametrize(
    ("rest", "described"),
    [
        (" 0.87", ""),
        (" 12", ""),
        (" 0.87 1", ""),
        (" 0.45 0.5 2 0 0 0", ""),
        (" 0.45 0.5 0.55 0.5", "kpt_shape: [2, 2]"),
        (" 0.45 0.5 0.9 0.55 0.5 0.8 0.87 3", "kpt_shape: [2, 3]"),
    ],
)
def test_what_follows_a_yolo_box_is_no_polygon(rest, described):
    labels = read({"labels/a.txt": f"0 .5 .5 .2 .2{rest}", "set.yaml": f"names: [oak]\n{described}"})
    assert rows(labels) == [["a.png", 99.5, 49.5, "oak"]]
    assert labels["shape"][0].box == pytest.approx((40, 20))


@pytest.mark.parametrize("rest", ["", " 0.87", " 5", " 0.87 5"])
def test_what_follows_a_yolo_polygon_is_no_corner(rest):
    (mark,) = read({"labels/a.txt": f"0 .4 .5 .5 .4 .6 .5 .5 .6{rest}"})["shape"]
    assert mark.outline.ravel() + 0.5 == pytest.approx(DIAMOND)


@pytest.mark.parametrize(
    ("lists", "label"),
    [
        ({"sperm.yml": "names:\n  0: oak", "config.yaml": "datasets: {}"}, "oak"),
        ({"data.yaml": "names: [oak]", "coco8.yaml": "names: [person]"}, "oak"),
        ({"labels/pollen.names": "oak", "coco8.yaml": "names: [person]"}, "oak"),
        ({"data.yaml": "nc: 1"}, "0"),
    ],
)
def test_yolo_classes_are_named_by_a_list_of_any_name(lists, label):
    assert read({"labels/a.txt": "0 .5 .5 .2 .2", **lists})["label"].tolist() == [label]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"labels/a.txt": "0 .5 .5 .1 .1 .45 .5 .55 .5"}, "a.txt.*keypoints.*kpt_shape"),
        ({"labels/a.txt": "0 .5 .5 .1 .1", "x.yaml": "names: [a]", "y.yaml": "names: [b]"}, "x.yaml and y"),
        ({"labels/a.txt": "0 .5 .5 30 20"}, "a.txt, line 1: it is far larger"),
        ({"labels/c.json": coco(BOX | {"image_id": 1})}, "c.json.*annotation 1 refers to image 1"),
        ({"labels/c.json": coco(BOX | {"category_id": 1})}, "refers to category 1"),
        ({"labels/c.json": coco({"segmentation": RUNS})}, "annotation 1 has no bbox"),
        ({"labels/c.json": coco(BOX, size=(640, 640))}, "640 × 640.*200 × 100"),
        ({"labels/RoiSet.zip": [roi()]}, "RoiSet.zip: ROIs do not say which image"),
        ({"labels/a.roi": "Iout"}, "a.roi: cannot read these ImageJ ROIs"),
    ],
)
def test_doubtful_annotations_are_refused_with_the_cause(files, message):
    with pytest.raises(InputError, match=message):
        read(files)


@pytest.mark.parametrize(
    ("module", "limit", "files"),
    [
        (annotation_files, "MAX_JSON_MEGABYTES", {"labels/c.json": coco(BOX)}),
        (imagej_rois, "MAX_ROIS", {"labels/a.zip": [roi()]}),
        (imagej_rois, "MAX_SET_MEGABYTES", {"labels/a.zip": [roi()]}),
    ],
)
def test_a_file_past_a_limit_is_refused(monkeypatch, module, limit, files):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(InputError, match="can hold up to 0"):
        read(files)
