"""A run never touches a file that lvqscope did not write."""

import shutil

import pytest

from tests.workflow.lab import Lab, write_table

TABLE = {"preset": "pollen", "table": "t.csv", "folds": 2, "compare": False, "repeats": 2}


def plant(lab, name):
    file = lab.folder / "results" / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("Years of work.")
    return file


@pytest.fixture(scope="module")
def with_paper(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("paper") / "lab")
    lab.configure({"t": TABLE})
    write_table(lab.folder / "t.csv")
    plant(lab, "t/paper/manuscript.tex")
    plant(lab, "paper.log")
    lab.run("report", "paper")
    return lab


@pytest.fixture
def lab(with_paper, tmp_path):
    return Lab(shutil.copytree(with_paper.folder, tmp_path / "lab"))


@pytest.mark.parametrize("name", ["t/samples.csv", "t/model.npz", "report.html", "t/logs/train.log"])
def test_a_file_in_a_results_place_stops_the_run_before_any_job(empty_lab, name):
    empty_lab.configure({"t": TABLE})
    write_table(empty_lab.folder / "t.csv")
    file = plant(empty_lab, name)
    message = empty_lab.run(fails=True)
    assert f"lvqscope: results/{name}" in message and "Traceback" not in message
    assert file.read_text() == "Years of work."
    assert not (empty_lab.folder / "results/t/objects.csv").exists()


def test_a_table_that_the_user_has_edited_is_kept(lab):
    file = plant(lab, "t/samples.csv")
    assert "samples.csv is not as lvqscope wrote it" in lab.run(fails=True)
    assert file.read_text() == "Years of work."


def test_a_damaged_working_file_is_made_again(lab):
    plant(lab, "t/work/scores.npz")
    assert set(lab.pending()) == {"score_methods", "describe_dataset", "write_report"}


def test_new_data_withdraw_the_old_experiments_and_leave_the_manuscript(lab):
    results = lab.folder / "results"
    assert (results / "paper.html").exists() and (results / "t/paper/index.json").exists()
    lab.run("report", "--forcerun", "write_report")
    assert (results / "paper.html").exists()
    write_table(lab.folder / "t.csv", seed=1)
    lab.run("features")
    assert not (results / "paper.html").exists()
    assert [file.name for file in (results / "t/paper").iterdir()] == ["manuscript.tex"]
    assert (results / "paper.log").read_text() == "Years of work."


def test_results_of_release_0_1_are_known_by_their_logs_and_made_again(lab):
    results = lab.folder / "results"
    for page in ("report", "paper"):
        (results / ".lvqscope/logs" / f"{page}.log").replace(results / f"{page}.log")
    for folder in (".lvqscope", "t/work/receipts"):
        shutil.rmtree(results / folder)
    for name in ("plan.json", "base_answers.npz"):
        (results / "t/work" / name).unlink()
    (results / "t/work/batches.json").write_text("{}")
    before = lab.table("t/predictions.csv")
    write_table(lab.folder / "t.csv", shift=1.0)
    lab.run()
    assert not lab.table("t/predictions.csv").equals(before)
    assert not (results / "paper.html").exists()
    assert [file.name for file in (results / "t/paper").iterdir()] == ["manuscript.tex"]


def test_a_copy_without_the_hidden_files_still_runs(lab):
    shutil.rmtree(lab.folder / "results/.lvqscope")
    assert set(lab.pending("report", "paper")) == {"write_report", "write_paper", "report", "paper"}
