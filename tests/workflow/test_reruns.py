"""Each kind of change reruns exactly the stages that depend on it."""

import os
import shutil

import pytest

from tests.workflow.lab import CONFIG, checkout_copy

REPORT = {"describe_dataset", "write_report"}
PREDICT = {"classify_batch", "predict_samples", "tabulate_samples"} | REPORT
TRAIN = {"train_model", "train_folds", "compare_methods", "score_methods"} | PREDICT
FOLDS = {"make_folds", "fit_context"} | TRAIN
LABELS = {"amend_objects", "gather_objects", "measure_batch", "attach_labels"} | FOLDS
SEGMENT = {"segment_batch"} | LABELS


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
        ({"outlines": "imagej"}, {"tabulate_samples"} | REPORT),
        ({"pictures": ["crops"]}, {"draw_objects"} | REPORT),  # the report has one data set less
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
    assert set(lab.pending()) == LABELS
    assert lab.pending()["measure_batch"] == 1  # of the objects that labels bring in


def test_a_first_label_from_the_page(lab):
    (lab.folder / "labels").mkdir()
    (lab.folder / "labels" / "boar.page.csv").write_text("image,x,y,label\n")
    assert set(lab.pending()) == LABELS
    assert lab.pending()["measure_batch"] == 1  # of the objects that labels bring in


def test_a_frame_even_if_its_replacement_is_older(lab):
    frame = max((lab.folder / "boar" / "frames").glob("*/*"))
    os.utime(frame, (1e9, 1e9))
    assert set(lab.pending()) <= REPORT  # which now has one data set less
    shutil.copy(min((lab.folder / "boar" / "frames").glob("*/*")), frame)
    os.utime(frame, (1e9, 1e9))
    assert set(lab.pending()) - {"survey_images"} == SEGMENT


@pytest.mark.parametrize(
    ("file", "rules"),
    [
        ("detectors/rules/seeds.py", {"survey_images"} | SEGMENT),
        ("features/zernike.py", {"measure_batch"} | FOLDS),
        ("evaluation/baselines.py", {"compare_methods", "score_methods"} | REPORT),
        ("quantify/fractions.py", {"predict_samples", "tabulate_samples"} | REPORT),
        ("ui/report/templates/scores.html", REPORT),
    ],
)
def test_a_stages_code(lab, tmp_path, file, rules):
    environment = checkout_copy(tmp_path / "checkout")
    with (tmp_path / "checkout/src/lvqscope" / file).open("a") as code:
        code.write("\npass\n")
    assert set(lab.pending(env=environment)) == rules


def test_comments_rerun_nothing(lab, tmp_path):
    lab.configure(CONFIG)
    environment = checkout_copy(checkout := tmp_path / "checkout")
    for file in [*checkout.rglob("*.py"), *checkout.rglob("*.smk"), lab.folder / "config.yaml"]:
        file.write_text(f"# A comment.\n{file.read_text()}")
    assert lab.pending(env=environment) == {}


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


def test_with_too_few_labels_left_the_old_tables_go_and_the_report_and_model_stay(lab):
    (lab.folder / "labels").mkdir()
    first_labels = (lab.folder / "boar" / "labels.csv").read_text().splitlines()[:4]
    (lab.folder / "labels" / "boar.page.csv").write_text("\n".join(first_labels))
    lab.configure({"boar": {key: value for key, value in CONFIG["boar"].items() if key != "labels"}})
    lab.run()
    left = {file.name for file in (lab.folder / "results" / "boar").glob("*.*")}
    without_classes = {"totals.csv", "morphometry.csv", "measurements.csv", "results.xlsx"}
    assert left == {"objects.csv", "images.csv", "model.npz"} | without_classes
    assert "not enough labels yet" in (lab.folder / "results" / "report.html").read_text()


def test_results_stay_current_when_they_are_moved_or_copied_and_still_notice_a_change(lab):
    shutil.rmtree(lab.folder / ".snakemake")
    shutil.copytree(lab.folder / "results", lab.folder / "study", copy_function=shutil.copyfile)
    datasets = {"boar": CONFIG["boar"], "monday": CONFIG["monday"] | {"model": "study/boar/model.npz"}}
    lab.configure(datasets, results=str(lab.folder / "study"))
    assert lab.pending() == {}
    lab.configure({"boar": CONFIG["boar"] | {"folds": 4}}, results="study")
    assert set(lab.pending()) == FOLDS


def test_results_dated_in_the_future_notice_a_change(lab):
    for file in (lab.folder / "results").rglob("*.*"):
        os.utime(file, (4e9, 4e9))
    lab.configure({"boar": CONFIG["boar"] | {"folds": 4}})
    assert set(lab.pending()) == FOLDS


def test_two_samples_swap_their_folders(lab):
    lab.configure(CONFIG)
    first, second, *_ = sorted((lab.folder / "monday" / "frames").glob("*/"))
    first.rename(lab.folder / "aside")
    second.rename(first)
    (lab.folder / "aside").rename(second)
    assert {"segment_batch", "predict_samples"} <= set(lab.pending())
