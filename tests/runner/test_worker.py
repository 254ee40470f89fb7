"""Jobs that share a process."""

import pytest

from lvqscope.planning.jobs import Job
from lvqscope.runner.worker import Worker
from lvqscope.runner.workflow import snakemake_command
from lvqscope.workfiles.sections import write_section


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    if worker.is_open:
        worker.close()


def write_report(worker, results, section):
    outputs = {"page": str(results / "report.html"), "summary": str(results / "summary.txt")}
    job = {"rule": "write_report", "wildcards": {}, "results": results, "code": "", "sources": {}}
    job |= {"settings": {"results": results, "version": "1"}, "inputs": {"sections": [str(section)]}}
    return worker.run(Job(**job, outputs=outputs), results / "job.log")


def test_a_worker_runs_job_after_job_and_ends_with_the_first_that_fails(worker, tmp_path):
    for text in ("first", "second"):
        write_section(tmp_path / "section.json", "boar", "", text)
        assert write_report(worker, tmp_path, tmp_path / "section.json") and worker.is_open
        assert (tmp_path / "summary.txt").read_text() == text
    assert not write_report(worker, tmp_path, tmp_path / "missing.json") and not worker.is_open
    assert "missing.json" in (tmp_path / "job.log").read_text()


def test_a_killed_worker_fails_its_job(worker, tmp_path):
    write_section(tmp_path / "section.json", "boar", "", "")
    worker.kill()
    assert not write_report(worker, tmp_path, tmp_path / "section.json")


@pytest.mark.parametrize(
    ("arguments", "has_workers"),
    [([], True), (["predict", "--cores=2"], True), (["--slurm"], False), (["--sdm", "conda"], False)],
)
def test_snakemake_runs_the_jobs_itself_if_it_is_told_how(arguments, has_workers):
    assert ("--executor" in snakemake_command(None, arguments)) == has_workers
