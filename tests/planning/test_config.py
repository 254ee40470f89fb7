from pathlib import Path

import pytest
import yaml

from lvqscope.core.errors import InputError
from lvqscope.paths import PIPELINE
from lvqscope.planning.config import load_config, parse_config
from lvqscope.planning.config_file import as_written, read_settings
from lvqscope.planning.settings import checked
from lvqscope.presets import PRESETS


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
        ({"frames": "frames", "object_length": -3}, "object_length: -3 should be greater than or equal to 4"),
        ({"frames": "frames", "pixel_size": float("nan")}, "pixel_size"),
        ({"frames": "frames", "components": ["pach"]}, "Did you mean `patch`"),
        ({"frames": "frames", "page_labels": "results/boar/labels.csv"}, "where runs replace files"),
        ({"frames": "frames", "preset": "blood"}, "there is no `blood`. Choose from pollen, sperm"),
        ({"frames": "frames", "method": "kernel"}, "It belongs under a data set's `training`"),
        ({"frames": "~nobody_x/frames"}, "a user that does not exist"),
        ({"frames": "frames", "keep_labels": "head"}, "must be a list, such as [head]"),
        ({"frames": "frames", "marked": "all"}, "`marked` describes `labels`"),
        ({"frames": "frames", "masks": "frames", "detector": "rules"}, "no meaning beside `masks`"),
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
    assert components == tuple(dict.fromkeys([*PRESETS["sperm"].components, "patch"]))


def test_labels_from_the_page_count_once_they_exist():
    boar = dataset(frames="frames")
    assert boar.saved_page_labels is None
    boar.page_labels.parent.mkdir()
    boar.page_labels.touch()
    assert boar.saved_page_labels == boar.page_labels


@pytest.mark.parametrize(
    "example", sorted((PIPELINE / "config" / "examples").iterdir()), ids=lambda p: p.stem
)
def test_the_examples_are_valid(example):
    assert list(checked(read_settings(example)).datasets) == [example.stem]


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


def test_names_that_yaml_reads_as_numbers_or_truth_values_stay_as_written():
    entry = "{preset: pollen, table: table.csv, compare: no, ignore_columns: [010, 1.10, no]}"
    text = f"seed: 7\ndatasets:\n  t: {entry}"
    Path("c.yaml").write_text(text)
    from_snakemake = yaml.safe_load(text) | {"seed": 3}  # as after --config seed=3
    table = parse_config(as_written(from_snakemake, Path("c.yaml"))).datasets["t"]
    assert (table.ignore_columns, table.compare, table.seed) == (("010", "1.10", "no"), False, 3)
