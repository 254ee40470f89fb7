"""The cache of compiled kernels. A fresh import of a small package stands in for a new job."""

import importlib
import os
import subprocess
import sys

import numba
import pytest
from filelock import FileLock, Timeout

from lvqscope.core import jit

CALLER = """
from lvqscope.core.jit import kernel
from toy_kernels.callee import twice
from toy_kernels.constants import OFFSET

@kernel
def answer(x):
    return twice(x) + OFFSET
"""
JOB = "from toy_kernels.caller import answer; print(answer({}))"
CALLEE = """
from lvqscope.core.jit import tight_kernel

@tight_kernel
def twice(x):
    return 2 * x
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "toy_kernels"
    folder.mkdir()
    for name, source in {"caller": CALLER, "callee": CALLEE, "constants": "OFFSET = 1"}.items():
        (folder / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    return folder


def new_job(value=10):
    """The kernel's answer, and whether its code came from the cache."""
    for name in [name for name in sys.modules if name.startswith("toy_kernels")]:
        del sys.modules[name]
    answer = importlib.import_module("toy_kernels.caller").answer
    return answer(value), bool(answer.stats.cache_hits)


def test_a_second_job_loads_each_signature_from_the_cache(package):
    assert [new_job(), new_job(0.25), new_job(), new_job(0.25)] == [
        (21, False),
        (1.5, False),
        (21, True),
        (1.5, True),
    ]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [("callee", CALLEE.replace("2 * x", "3 * x"), 31), ("constants", "OFFSET = 5", 25)],
    ids=["callee", "constant"],
)
def test_an_edit_in_another_file_is_noticed(package, name, source, expected):
    new_job()
    (package / f"{name}.py").write_text(source)
    assert [new_job(), new_job()] == [(expected, False), (expected, True)]


@pytest.mark.parametrize(("suffix", "kept_bytes"), [("nbi", 0), ("nbc", 100)])
def test_a_file_that_is_cut_short_is_made_again(package, suffix, kept_bytes):
    new_job()
    os.truncate(next(package.glob(f"__pycache__/caller.*.{suffix}")), kept_bytes)
    jit._prepare.cache_clear()
    assert [new_job(), new_job()] == [(21, False), (21, True)]


def test_recompiling_takes_up_a_changed_constant(package):
    new_job()
    caller = sys.modules["toy_kernels.caller"]
    caller.OFFSET = 7
    caller.answer.recompile()
    assert caller.answer(10) == 27


def test_another_processor_keeps_files_of_its_own(package, monkeypatch):
    new_job()
    monkeypatch.setattr(jit, "_PLATFORM", "another")
    assert new_job() == (21, False)
    assert len(list(package.glob("__pycache__/caller.*.nbi"))) == 2


def test_kernels_run_with_no_folder_to_write_to(package, monkeypatch):
    # Files in the way, since permissions do not stop root.
    (package / "__pycache__").touch()
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(package / "__pycache__"))
    assert [new_job(), new_job()] == [(21, False), (21, False)]


def test_a_full_disk_leaves_no_code_and_no_error(package):
    """A limit on the size of files stands in for it."""
    pytest.importorskip("resource")
    script = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))\n" + JOB.format(10)
    job = subprocess.run([sys.executable, "-B", "-c", script], cwd=package.parent, stdout=subprocess.PIPE)
    assert job.stdout.strip() == b"21"
    assert not list(package.glob("__pycache__/*.nb?"))


def test_code_is_stored_under_the_folders_lock(package, monkeypatch):
    lock, locked, replace = (
        FileLock(package / "__pycache__" / "lvqscope.lock", blocking=False),
        [],
        os.replace,
    )

    def is_locked():
        try:
            with lock:
                return False
        except Timeout:
            return True

    def watched(*paths):
        locked.append(is_locked())
        replace(*paths)

    monkeypatch.setattr(os, "replace", watched)
    new_job()
    assert locked == [True] * 4  # an index and the code, for each of two kernels
    assert not is_locked()


def test_jobs_that_start_together_each_get_their_own_code(package):
    values = ["10", "0.25", "10"]
    jobs = [
        subprocess.Popen(
            [sys.executable, "-c", JOB.format(value)], cwd=package.parent, stdout=subprocess.PIPE
        )
        for value in values
    ]
    assert [float(job.communicate()[0]) for job in jobs] == [21, 1.5, 21]
    assert [new_job(), new_job(0.25)] == [(21, True), (1.5, True)]
