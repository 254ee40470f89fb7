from pathlib import Path

import pytest

from lvqscope.errors import InputError
from lvqscope.features.catalogue import DEFAULT_COMPONENTS
from lvqscope.paths import PIPELINE
from lvqscope.planning.config import load_config, parse_config
from lvqscope.planning.config_file import read_settings
from lvqscope.planning.schema import checked


@pytest.fixture(autouse=True)
def in_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("frames").mkdir()
    Path("table.csv").touch()


def dataset(**settings):
    return parse_config({"datasets": {"boar": {"preset": "sperm", **settings}}}).datasets["boar"]


def test_the_demo_runs_only_without_datasets():
    assert all(one.simulated for one in parse_config({"seed": 1}).datasets.values())
    assert list(parse_config({"datasets": {"a": {"preset": "sperm", "frames": "frames"}}}).datasets) == ["a"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"frame": "frames"}, "unknown key `frame`. Did you mean `frames`"),
        ({"frames": "frames", "training": {"prototypes": 2}}, "training: unknown key `prototypes`"),
        ({"frames": "nowhere"}, "`frames` is nowhere, which does not exist"),
        ({"frames": "frames", "labels": "none.csv"}, "`labels` is none.csv, which does not exist"),
        ({"frames": "frames", "model": "none.npz"}, "`model` is none.npz, which does not exist"),
        ({"frames": "table.csv"}, "`frames` must be a folder"),
        ({"table": "frames"}, "`table` must be a file"),
        ({"frames": None}, "frames: the value is empty"),
        ({"frames": 2026}, "2026 must be text"),
        ({}, "exactly one of"),
        ({"frames": "frames", "table": "table.csv"}, "not frames and table"),
        ({"table": "table.csv", "object_length": 30}, "`object_length` has no meaning beside `table`"),
        ({"frames": "frames", "object_length": -3}, "object_length: -3 is less than"),
        ({"frames": "frames", "pixel_size": float("nan")}, "pixel_size"),
        ({"frames": "frames", "components": ["pach"]}, "Did you mean `patch`"),
        ({"frames": "frames", "page_labels": "results/boar/labels.csv"}, "where runs replace files"),
        ({"frames": "frames", "preset": "blood"}, "'blood' is not one of"),
    ],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(InputError, match=r"datasets\.boar") as raised:
        dataset(**settings)
    assert message in str(raised.value)


@pytest.mark.parametrize("name", ["../up", "a/b", "{x}", "", ".hidden", "report.html"])
def test_a_name_that_is_no_plain_folder_is_refused(name):
    with pytest.raises(InputError, match="becomes a folder"):
        parse_config({"datasets": {name: {"preset": "sperm", "frames": "frames"}}})


def test_a_name_that_yaml_reads_as_a_date_is_text():
    Path("c.yaml").write_text("datasets:\n  2026-03-01: {preset: sperm, frames: frames}\n")
    assert list(load_config(Path("c.yaml")).datasets) == ["2026-03-01"]


def test_a_model_of_the_same_run_need_not_exist_and_is_spelt_as_its_rule_spells_it():
    boar = {"preset": "sperm", "frames": "frames"}
    monday = boar | {"model": str(Path("results/boar/model.npz").absolute())}
    config = parse_config({"datasets": {"boar": boar, "monday": monday}})
    assert config.datasets["monday"].model == Path("results/boar/model.npz")


def test_default_stands_for_the_presets_components():
    components = dataset(frames="frames", components=["default", "patch"]).components
    assert components == tuple(dict.fromkeys([*DEFAULT_COMPONENTS["sperm"], "patch"]))


def test_labels_from_the_page_count_once_they_exist():
    boar = dataset(frames="frames")
    assert boar.label_files == []
    boar.page_labels.parent.mkdir()
    boar.page_labels.touch()
    assert boar.label_files == [boar.page_labels]


@pytest.mark.parametrize(
    "example", sorted((PIPELINE / "config" / "examples").iterdir()), ids=lambda p: p.stem
)
def test_the_examples_fit_the_schema(example):
    assert list(checked(read_settings(example))["datasets"]) == [example.stem]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"datasets: {a: {}}\ndatasets: {b: {}}", "line 2: `datasets` stands there twice"),
        (b"datasets:\n  010: {}", "`010` would be read as 8"),
        ("seed: 1".encode("utf-16"), "not UTF-8"),
        (b"seed: [", "cannot be read as a config"),
        (b"", "holds no settings"),
    ],
)
def test_a_config_that_yaml_would_misread_is_refused(text, message):
    Path("c.yaml").write_bytes(text)
    with pytest.raises(InputError, match=rf"c\.yaml.*{message}"):
        load_config(Path("c.yaml"))


def test_yaml_anchors_can_share_settings():
    Path("c.yaml").write_text("datasets:\n  a: &a {preset: sperm, frames: frames, folds: 3.0}\n  b: {<<: *a}")
    assert repr(load_config(Path("c.yaml")).datasets["b"].folds) == "3"
