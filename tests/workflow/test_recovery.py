"""Crashes, full disks and bad files."""

import os
import resource
import shutil
import signal
import subprocess
import time

from filelock import FileLock

from tests.workflow.lab import COMMAND, CONFIG


def test_after_kills_a_run_on_one_core_gives_the_numbers_of_a_clean_run_on_two(lab, finished):
    lab.configure({"boar": CONFIG["boar"]})
    shutil.rmtree(lab.folder / "results")
    for log in ("features/*.log", "train_folds/*.log"):
        run = subprocess.Popen(COMMAND, cwd=lab.folder, stderr=subprocess.DEVNULL, start_new_session=True)
        while not any(lab.folder.glob(f"results/boar/logs/{log}")):
            assert run.poll() is None
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
    lab.run("--cores", "1")
    assert lab.numbers() == finished.numbers()


def test_a_write_that_fails_half_way_leaves_nothing_that_counts_as_done(lab, finished):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    lab.configure({"boar": CONFIG["boar"]})
    message = lab.run("folds", "--forcerun", "make_folds", fails=True, preexec_fn=limit_file_size)
    assert "File too large" in message
    assert not list(lab.folder.glob("results/boar/work/*training*")) + list(lab.folder.rglob("*.partial*"))
    lab.run("folds")
    assert lab.numbers() == finished.numbers()


def test_a_second_run_on_the_same_results_is_turned_away(lab):
    with FileLock(lab.folder / "results" / ".lock"):
        assert "Another run is writing to results" in lab.run("--forcerun", "write_report", fails=True)


def test_a_truncated_frame_stops_the_run_with_its_name_and_the_old_results_stay(lab, finished):
    frame = min(lab.folder.glob("monday/frames/*/*"))
    frame.with_name(f"cut short{frame.suffix}").write_bytes(frame.read_bytes()[:5000])
    assert "cut short" in lab.run(fails=True).rpartition("lvqscope: ")[2]
    assert lab.table("monday/samples.csv").equals(finished.table("monday/samples.csv"))


def test_a_wrong_key_stops_the_run_before_any_job(empty_lab):
    empty_lab.configure({"boar": {"preset": "sperm", "frmaes": "."}})
    message = empty_lab.run(fails=True)
    assert "unknown key `frmaes`" in message and "Traceback" not in message
    assert not (empty_lab.folder / "results").exists()
