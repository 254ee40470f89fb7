"""What `lvqscope run` shows of a run."""

import re
import sys

import pytest
from PIL import Image

from lvqscope.core.errors import InputError
from lvqscope.core.progress import WARNING_MARK
from lvqscope.paths import PIPELINE
from lvqscope.planning.run import Run
from lvqscope.runner.account import Account, Progress
from lvqscope.runner.events import send_event, split_event
from lvqscope.runner.steps import step_of
from lvqscope.runner.terminal import run_in_terminal
from lvqscope.runner.workflow import run_workflow


@pytest.fixture
def account(tmp_path):
    """Of a run in which job 7, the first of two, has started."""
    account = Account()
    account.add_event({"kind": "executing"})
    account.add_event({"kind": "results", "folder": str(tmp_path)})
    account.add_event({"kind": "planned", "jobs": 2})
    account.add_event({"kind": "started", "job": 7, "rule": "segment_batch", "dataset": "boar"})
    return account


@pytest.fixture
def table_config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text("label,size\na,1\nb,2\n")
    (tmp_path / "config.yaml").write_text("datasets: {t: {preset: pollen, table: t.csv}}")
    return tmp_path / "config.yaml"


def test_every_rule_with_a_job_has_its_words():
    rules = "".join(file.read_text() for file in (PIPELINE / "workflow" / "rules").glob("*.smk"))
    with_jobs = set(re.findall(r'settings\(\s*"(\w+)"', rules))
    assert len(with_jobs) > 20 and [rule for rule in with_jobs if not step_of(rule, "")] == []


def test_an_event_is_found_in_the_middle_of_another_line(capsys):
    print("half a li", end="", file=sys.stderr)
    send_event("error", message="two\nlines")
    assert split_event(capsys.readouterr().err) == ("half a li", {"kind": "error", "message": "two\nlines"})


def test_a_long_job_tells_how_far_it_has_come(account):
    account.add_line("Segmenting data: boar: 20 of 80\n")
    assert account.progress == Progress(0, 2, "boar: Finding objects", "20 of 80")
    account.add_event({"kind": "finished", "job": 7})
    assert account.progress == Progress(1, 2, "boar: Finding objects", "")


def test_of_jobs_that_start_as_a_group_the_earliest_step_is_shown(account):
    account.add_event({"kind": "finished", "job": 7})
    for job, rule in enumerate(["describe_dataset", "predict_samples", "all"]):
        account.add_event({"kind": "started", "job": job, "rule": rule, "dataset": "boar"})
    assert account.progress.step == "boar: Counting each sample"


@pytest.mark.parametrize(
    ("logged", "cause"),
    [
        ("Segmenting: 1 of 2\nlvqscope: a.png is cut short.\nCopy it.\n", "a.png is cut short.\nCopy it.$"),
        ("Traceback\n  x\nKeyError: 'k'\n", "boar: Finding objects failed with KeyError: 'k'\n.*job.log"),
        ("", "boar: Finding objects was stopped without a message"),
    ],
)
def test_a_failed_job_gives_one_cause(account, tmp_path, logged, cause):
    (tmp_path / "job.log").write_text(logged)
    account.add_event({"kind": "error", "message": "CalledProcessError"})
    account.add_event({"kind": "failed", "job": 7, "log": str(tmp_path / "job.log"), "message": ""})
    assert re.match(cause, account.outcome(1, tmp_path).problem)


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("Invalid account.\n    sbatch call:\n  sbatch -A x", "boar: Finding objects: Invalid account."),
        ("", "boar: Finding objects could not start."),
    ],
)
def test_a_job_that_a_cluster_refuses_is_not_said_to_lack_memory(account, tmp_path, message, cause):
    account.add_event({"kind": "failed", "job": 7, "log": str(tmp_path / "job.log"), "message": message})
    assert account.outcome(1, tmp_path).problem == cause


def test_a_misspelt_target_is_named(table_config):
    assert run_workflow(table_config, ["predcit"]).problem.endswith("target. Did you mean `predict`?")


def test_without_a_report_the_jobs_warnings_are_the_summary(account, tmp_path):
    for line in ("Job stats:\n", *[f"{WARNING_MARK}3 labels fit no object.\n"] * 2):
        account.add_line(line)
    assert account.outcome(0, tmp_path).summary == "Warning: 3 labels fit no object."


def test_a_run_reports_its_steps_and_keeps_the_full_log(table_config):
    seen = []
    outcome = run_workflow(table_config, ["features", "--cores", "1"], seen.append)
    assert (outcome.status, outcome.pages, outcome.results) == (0, [], table_config.parent / "results")
    assert Progress(0, 2, "t: Reading the table", "") in seen and seen[-1].done == 2
    assert "rule import_table" in outcome.log.read_text()


def test_a_bad_table_shows_its_message_and_nothing_of_snakemakes(table_config, capfd):
    table_config.with_name("t.csv").write_text("label,size\n")
    assert run_in_terminal(table_config, ["features", "--quiet"]) == 1
    cause, log = capfd.readouterr().err.splitlines()
    assert cause.startswith("lvqscope: t.csv") and log.endswith(".lvqscope.log.)")


def test_a_model_that_nothing_will_train_is_named(table_config):
    Image.new("L", (9, 9)).save("a.png")
    entry = {"preset": "pollen", "frames": "."}
    settings = {"datasets": {"a": entry, "b": entry | {"model": "results/a/model.npz"}}}
    with pytest.raises(InputError, match=r"datasets\.b: `model` is that of a, which has no labels"):
        Run(settings, [], on_a_node=False)
