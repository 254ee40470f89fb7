from pathlib import Path

import cv2
import numpy as np
import pytest

from lvqscope.core.errors import InputError
from lvqscope.io.folders import crop_class, sample_of
from lvqscope.planning.config import parse_config
from lvqscope.planning.digests import Digests
from lvqscope.planning.plan import plan_dataset, save_plan


@pytest.fixture(autouse=True)
def in_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(b"pixels")


def replan(frames="frames"):
    dataset = parse_config({"datasets": {"d": {"preset": "sperm", "frames": frames}}}).datasets["d"]
    plan = plan_dataset(dataset, Digests())
    save_plan(dataset, plan)
    return plan.batches


def test_every_image_is_in_exactly_one_batch():
    names = [f"s{sample}/{frame:03}.png" for sample in range(3) for frame in range(70)]
    touch(*(f"frames/{name}" for name in names))
    batches = replan()
    assert [len(batch) for batch in batches.values()] == [100, 100, 10]
    assert sorted(image for batch in batches.values() for image in batch) == names


def test_a_new_sample_is_a_new_batch_and_leaves_the_others_alone():
    touch("frames/b/1.png", "frames/c/1.png")
    before = replan()
    touch("frames/a/1.png")
    assert list(replan().items())[:-1] == list(before.items())
    assert list(replan().values())[-1] == ["a/1.png"]


def test_pictures_among_the_results_are_no_frames():
    touch("a/1.png", "results/d/paper/figure.png")
    assert list(replan(".").values()) == [["a/1.png"]]


def test_a_folder_without_images_is_named():
    Path("frames").mkdir()
    with pytest.raises(InputError, match="no images in frames"):
        replan()


@pytest.mark.parametrize(
    ("image", "class_folders", "sample", "label"),
    [
        ("oak/1.png", True, "", "oak"),
        ("may/oak/1.png", True, "may", "oak"),
        ("may/Unlabelled/1.png", True, "may", ""),
        ("1.png", True, "", ""),
        ("may/1.png", False, "may", ""),
        ("may/oak/1.png", False, "may", "oak"),
    ],
)
def test_a_crops_folders_give_its_sample_and_class(image, class_folders, sample, label):
    assert (sample_of(image, "crops", class_folders), crop_class(image, class_folders)) == (sample, label)


def marks_plan(**settings):
    entry = {"preset": "sperm", "frames": "frames", "labels": "marks", **settings}
    dataset = parse_config({"datasets": {"d": entry}}).datasets["d"]
    plan = plan_dataset(dataset, Digests())
    save_plan(dataset, plan)
    return plan.marks


def test_the_marks_geometry_changes_with_a_box_and_not_with_its_class():
    for folder in ("frames", "marks"):
        Path(folder).mkdir()
    for name in "ab":
        cv2.imwrite(f"frames/{name}.png", np.zeros((40, 60), np.uint8))
    Path("marks/a.txt").write_text("0 0.5 0.5 0.2 0.2\n0 0.2 0.2 0.2 0.2\n")
    Path("marks/b.txt").touch()  # as tools export a frame that is still to be done
    first = marks_plan()
    assert (first["images"], first["classes"]) == (["a.png"], 1)
    Path("marks/a.txt").write_text("1 0.2 0.2 0.2 0.2\n0 0.5 0.5 0.2 0.2\n")
    assert (marks_plan()["geometry"], marks_plan()["classes"]) == (first["geometry"], 2)
    Path("marks/a.txt").write_text("1 0.2 0.2 0.3 0.2\n0 0.5 0.5 0.2 0.2\n")
    assert marks_plan()["geometry"] != first["geometry"]
    assert marks_plan(marked="some") == {}
