"""From the pipeline's results to the page, and back."""

from contextlib import chdir, closing
from pathlib import Path

import cv2
import numpy as np
import pandas as pd
import pytest
import yaml

from benchmarks.pipeline import run_pipeline
from lvqscope import cli
from lvqscope.api.amending import REMOVED
from lvqscope.api.model_file import read_model
from lvqscope.api.object_labels import object_labels
from lvqscope.detectors.rejection import SPLIT_BY_MARKS
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import read_positions
from lvqscope.planning.config import load_config, parse_config
from lvqscope.runner.labelling import files_of, gallery_of, inherited_classes, is_up_to_date, page_project
from lvqscope.simulation.simulate import simulate
from lvqscope.store import ObjectStore
from lvqscope.ui.page.desk import Desk, Tools
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.pictures import Pictures

DATASETS = {
    "frames": {"preset": "sperm", "frames": "frames", "labels": "some.csv", "object_length": 35},
    "crops": {"preset": "sperm", "crops": "crops", "object_length": 35},
}


@pytest.fixture(scope="module")
def datasets(tmp_path_factory):
    """Frames with a few labels, and crops of which some lie in class folders."""
    with chdir(tmp_path_factory.mktemp("lab")):
        simulate("sperm", Path(), seed=0, scale=0.02)
        labels = pd.read_csv("labels.csv")
        labels[:6].to_csv("some.csv", index=False)
        for number, (image, x, y, label) in enumerate(labels[:12].itertuples(index=False)):
            folder = Path("crops", label if number < 6 else "")
            folder.mkdir(parents=True, exist_ok=True)
            crop = cv2.getRectSubPix(cv2.imread(f"frames/{image}"), (64, 64), (x, y))
            cv2.imwrite(str(folder / f"{number}.png"), crop)
        run_pipeline(Path(), {"datasets": DATASETS}, "features")
        yield load_config(Path("config.yaml")).datasets


@pytest.mark.parametrize("source", DATASETS)
def test_the_pipeline_gets_the_pages_labels_beside_the_users_own(datasets, source):
    dataset, own_file = datasets[source], Path("some.csv").read_bytes()
    gallery = gallery_of(dataset)
    assert 4 <= len(gallery.own_labels) <= 6
    corrected = next(iter(gallery.own_labels))
    tools = Tools(gallery, files_of(dataset))
    with closing(tools.session):
        question = tools.questions.next("label")
        tools.questions.answer(question.row, Answer("new", question.chosen), "")
        tools.questions.answer(corrected, Answer("corrected", "review"), gallery.own_labels[corrected])

    positions = read_positions(FrameReader(dataset.path), dataset.own_labels, dataset.page_labels, (), None)
    labels = object_labels(ObjectStore(dataset.results).found, positions)[0]["label"]
    assert question.row not in gallery.own_labels
    assert labels[labels != ""].to_dict() == gallery.own_labels | {
        question.row: "new",
        corrected: "corrected",
    }
    assert gallery_of(dataset).own_labels == gallery.own_labels
    assert Path("some.csv").read_bytes() == own_file


@pytest.mark.parametrize("source", DATASETS)
def test_the_close_up_is_turned_like_the_prototypes_pictures(datasets, source):
    gallery = gallery_of(datasets[source])
    close_up = cv2.imdecode(np.frombuffer(Pictures(gallery).close_up(0), np.uint8), cv2.IMREAD_GRAYSCALE)
    along, across = close_up[240, 110:370], close_up[110:370, 240]
    assert along.mean() < 0.8 * across.mean()  # a dark head, lying level


def test_an_update_brings_the_corrections_of_a_frame_into_the_results(datasets):
    config = {
        "results": "raw",
        "datasets": {"raw": {"preset": "sperm", "frames": "frames", "object_length": 35}},
    }
    file = Path("raw.yaml")
    file.write_text(yaml.safe_dump(config))
    dataset = load_config(file).datasets["raw"]
    project = page_project(file, dataset)
    assert not project.run(lambda _: None) and is_up_to_date(file, "features")

    with closing(Desk(project, False)) as desk:
        before, editor = desk.tools.gallery.objects, desk.tools.frames.editor
        removed, flipped, moved = before[:3].itertuples()
        editor.remove(0, removed.x, removed.y)
        editor.flip(0, flipped.x, flipped.y)
        editor.put(0, moved.x + 2, moved.y, "", split=True)
        scene = desk.tools.frames.objects.scene(0)
        shown = [
            one for one, label in zip(scene.objects, scene.labels, strict=True) if one.accepted and not label
        ]
        assert not is_up_to_date(file, "features")
        desk.start_update()
        desk.wait()
        assert not desk.update.problem and len(desk.tools.gallery.objects) == len(before) - 1

    objects = pd.read_csv("raw/raw/objects.csv").set_index("object_id")
    assert objects.loc[[removed.object_id, moved.object_id], "reason"].tolist() == [REMOVED, SPLIT_BY_MARKS]
    assert objects.loc[flipped.object_id, "angle"] == pytest.approx((flipped.angle + 180) % 360, abs=0.01)
    counted = objects[objects["accepted"] & (objects["image"] == removed.image)]
    assert counted["x"].tolist() == pytest.approx([one.x for one in shown], abs=0.01)


def test_a_models_classes_keep_the_keys_that_they_had_in_its_own_data_set(tmp_path):
    stored = Path(__file__).resolve().parents[1] / "released" / "format1"
    model = read_model(stored / "sperm.npz")
    first, second = model.classifier.classes[:2]
    (tmp_path / f"{model.origin.dataset}.classes.csv").write_text(f"class,key\n{second},1\n{first},2\n")
    paths = {"frames": stored / "sperm", "model": stored / "sperm.npz", "page_labels": tmp_path / "new.csv"}
    dataset = parse_config({"datasets": {"new": {"preset": "sperm", **paths}}}).datasets["new"]
    assert inherited_classes(dataset) == [second, first]


@pytest.mark.parametrize(("options", "view"), [([], "check-sheets"), (["--strict"], "check")])
def test_a_check_from_the_command_opens_sheets_or_single_objects(datasets, monkeypatch, options, view):
    views, sample = [], ObjectStore(datasets["frames"].results).objects["sample"].iloc[0]
    monkeypatch.setattr(cli, "run_in_terminal", lambda *_, **__: 0)
    monkeypatch.setattr("lvqscope.ui.page.server.serve", lambda *arguments: views.append(arguments[-1]))
    assert cli.main(["label", "--dataset", "frames", "--check", sample, "--within", "5", *options]) == 0
    assert views == [f"{view}?sample={sample}&within=5"]
