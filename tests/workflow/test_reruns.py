"""Each kind of change reruns exactly the stages that depend on it."""

import os
import shutil

import pytest

from lvqscope.paths import PIPELINE
from tests.workflow.lab import CONFIG

REPORT = {"describe_dataset", "write_report"}
PREDICT = {"classify_batch", "predict_samples"} | REPORT
TRAIN = {"train_model", "train_folds", "compare_methods", "score_methods"} | PREDICT
FOLDS = {"make_folds", "fit_context"} | TRAIN
SEGMENT = {"segment_batch", "gather_objects", "measure_batch", "attach_labels"} | FOLDS


@pytest.fixture
def lab(lab):
    """Without the data set that applies the model, whose every stage follows the training."""
    lab.configure({"boar": CONFIG["boar"]})
    return lab


def test_a_finished_run_has_nothing_to_do(finished):
    assert finished.pending() == {}


@pytest.mark.parametrize(
    ("change", "rules"),
    [
        ({"training": {"prototypes_per_class": 2}}, TRAIN),
        ({"training": {"context": "never"}}, TRAIN - {"compare_methods"}),
        ({"reliability": 0.9}, {"fit_context", "compare_methods", "score_methods"} | REPORT),
        ({"folds": 4}, FOLDS),
        ({"components": ["patch"]}, {"measure_batch"} | FOLDS),
        ({"object_length": 33}, {"survey_images"} | SEGMENT),
    ],
)
def test_a_setting(lab, change, rules):
    lab.configure({"boar": CONFIG["boar"] | change})
    assert set(lab.pending()) == rules


def test_a_label_even_if_the_new_file_is_older(lab):
    labels = lab.folder / "boar" / "labels.csv"
    labels.write_text(labels.read_text().replace("intact", "damaged", 1))
    os.utime(labels, (1e9, 1e9))
    assert set(lab.pending()) == {"attach_labels"} | FOLDS


def test_a_first_label_from_the_page(lab):
    (lab.folder / "labels").mkdir()
    (lab.folder / "labels" / "boar.page.csv").write_text("image,x,y,label\n")
    assert set(lab.pending()) == {"attach_labels"} | FOLDS


def test_a_frame_even_if_its_replacement_is_older(lab):
    frame = max((lab.folder / "boar" / "frames").glob("*/*"))
    os.utime(frame, (1e9, 1e9))
    assert set(lab.pending()) - {"survey_images"} == SEGMENT


@pytest.mark.parametrize(
    ("file", "rules"),
    [
        ("imaging/seeds.py", {"survey_images"} | SEGMENT),
        ("features/zernike.py", {"measure_batch"} | FOLDS),
        ("models/lvq1.py", {"compare_methods", "score_methods"} | REPORT),
        ("evaluation/fractions.py", {"predict_samples"} | REPORT),
        ("report/templates/scores.html", REPORT),
    ],
)
def test_a_stages_code(lab, tmp_path, file, rules):
    copy = tmp_path / "checkout"
    for folder in ("src", "workflow", "scripts", "config", "profiles", "resources"):
        shutil.copytree(PIPELINE / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy2(PIPELINE / "Snakefile", copy)
    with (copy / "src" / "lvqscope" / file).open("a") as code:
        code.write("\n")
    assert set(lab.pending(env=os.environ | {"PYTHONPATH": str(copy / "src")})) == rules


def test_a_new_sample_is_all_that_is_read_and_changes_no_other_result(lab):
    lab.configure(CONFIG)
    frames = lab.folder / "monday" / "frames"
    before = lab.table("monday/samples.csv")
    shutil.copytree(min(frames.iterdir()), frames / "007")
    for rule, count in lab.pending().items():
        assert count == 1 and rule in SEGMENT - FOLDS | PREDICT
    old = set((lab.folder / "results/monday/work/features").iterdir())
    times = [file.stat().st_mtime_ns for file in old]
    lab.run("predict")
    after = lab.table("monday/samples.csv")
    assert [file.stat().st_mtime_ns for file in old] == times
    assert after[after["sample"] != "007"].reset_index(drop=True).equals(before)
    assert after["fraction"][:2].tolist() == before["fraction"][:2].tolist()


def test_without_snakemakes_records_no_result_is_trusted(lab):
    shutil.rmtree(lab.folder / ".snakemake")
    assert set(lab.pending()) == {"survey_images"} | SEGMENT


def test_with_too_few_labels_left_the_old_tables_go_and_the_report_and_model_stay(lab):
    (lab.folder / "labels").mkdir()
    first_labels = (lab.folder / "boar" / "labels.csv").read_text().splitlines()[:4]
    (lab.folder / "labels" / "boar.page.csv").write_text("\n".join(first_labels))
    lab.configure({"boar": {key: value for key, value in CONFIG["boar"].items() if key != "labels"}})
    lab.run()
    left = {file.name for file in (lab.folder / "results" / "boar").glob("*.*")}
    assert left == {"objects.csv", "images.csv", "model.npz"}
    assert "not enough labels yet" in (lab.folder / "results" / "report.html").read_text()
