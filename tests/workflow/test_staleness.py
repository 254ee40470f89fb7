"""Whatever happened before, a run ends with the tables of a fresh one."""

import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import pytest

from tests.workflow.lab import COMMAND, Lab, write_table

TABLES = [
    "own/folds.csv",
    "own/predictions.csv",
    "own/samples.csv",
    "lent/predictions.csv",
    "lent/samples.csv",
]


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Two models that give every object opposite classes."""
    lab = Lab(tmp_path_factory.mktemp("models"))
    for names in ("ab", "ba"):
        write_table(lab.folder / f"{names}.csv", names=names)
    lab.configure(
        {names: {"preset": "pollen", "table": f"{names}.csv", "folds": 2} for names in ("ab", "ba")}
    )
    lab.run("results/ab/model.npz", "results/ba/model.npz")
    return sorted(lab.folder.glob("results/*/model.npz"))


class Study:
    """A lab whose methods are the things that happen to one."""

    def __init__(self, folder, models, rng):
        self.lab, self.models, self.rng = Lab(folder), list(models), rng
        self.results, self.seed = "results", 0
        folder.mkdir()
        write_table(folder / "new.csv", seed=99)
        self.change_the_table()
        self.replace_the_model_by_an_older_one()
        self.configure()

    def configure(self):
        own = {"preset": "pollen", "table": "own.csv", "folds": 2}
        lent = {"preset": "pollen", "table": "new.csv", "model": "model.npz"}
        self.lab.configure({"own": own, "lent": lent}, results=self.results, seed=self.seed)

    def change_the_table(self):
        write_table(self.lab.folder / "own.csv", shift=2.0, seed=self.rng.randrange(1000))
        os.utime(self.lab.folder / "own.csv", (1e9, 1e9))

    def change_a_label(self):
        file = self.lab.folder / "own.csv"
        file.write_text(file.read_text().replace("\na,", "\nb,", 1))
        os.utime(file, (1e9, 1e9))

    def change_the_seed(self):
        self.seed += 1

    def replace_the_model_by_an_older_one(self):
        self.models.reverse()
        shutil.copy(self.models[0], self.lab.folder / "model.npz")
        os.utime(self.lab.folder / "model.npz", (1e9, 1e9))

    def rename_the_results(self):
        (self.lab.folder / self.results).rename(self.lab.folder / (name := f"study{self.rng.random()}"))
        self.results = name

    def spell_the_results_absolutely(self):
        self.results = str(self.lab.folder / self.results)

    def restore_a_copy(self):
        copy = self.rng.choice([shutil.copy2, shutil.copyfile])
        shutil.copytree(
            self.lab.folder / "copy", self.lab.folder / self.results, copy_function=copy, dirs_exist_ok=True
        )

    def lose_snakemakes_records(self):
        shutil.rmtree(self.lab.folder / ".snakemake", ignore_errors=True)

    def run_the_features(self):
        self.lab.run("features")

    def run_to_the_end(self):
        self.lab.run("predict")

    def kill_a_run(self):
        receipts = self.lab.folder / self.results
        run = subprocess.Popen(
            [*COMMAND, "predict"], cwd=self.lab.folder, stderr=subprocess.DEVNULL, start_new_session=True
        )
        start, jobs = time.time(), self.rng.randint(1, 4)
        while (
            run.poll() is None
            and sum(f.stat().st_mtime > start for f in receipts.glob("*/work/receipts/[a-z]*.json")) < jobs
        ):
            time.sleep(0.01)
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.wait()

    def tables(self):
        return {name: (self.lab.folder / self.results / name).read_text() for name in TABLES}


CHANGES = [
    Study.change_the_table,
    Study.change_a_label,
    Study.change_the_seed,
    Study.replace_the_model_by_an_older_one,
]
MOVES = [
    Study.rename_the_results,
    Study.spell_the_results_absolutely,
    Study.restore_a_copy,
    Study.lose_snakemakes_records,
]
RUNS = [Study.run_the_features, Study.kill_a_run, Study.run_to_the_end]


@pytest.mark.parametrize("seed", range(int(os.environ.get("LVQSCOPE_SEQUENCES", 2))))
def test_any_sequence_of_edits_and_interruptions_ends_with_a_fresh_runs_tables(tmp_path, models, seed):
    rng = random.Random(seed)
    study = Study(tmp_path / "lab", models, rng)
    study.run_to_the_end()
    shutil.copytree(study.lab.folder / "results", study.lab.folder / "copy")
    first = study.tables()

    steps = CHANGES + MOVES + RUNS
    for step in rng.sample(steps, len(steps)):
        step(study)
        study.configure()
    study.run_to_the_end()
    reached = study.tables()
    assert study.lab.pending("predict") == {}

    study.results = "fresh"
    study.configure()
    study.run_to_the_end()
    assert reached == study.tables()
    assert all(reached[name] != first[name] for name in ("own/predictions.csv", "lent/predictions.csv"))
