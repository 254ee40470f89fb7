"""The other inputs, and the other ways into the workflow."""

import subprocess
import sys

import cv2
import numpy as np
import pandas as pd
import tifffile
import yaml

from lvqscope.cli import main
from lvqscope.paths import PIPELINE
from tests.workflow.lab import CONFIG, Lab, write_table

SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "2"]


def disc(seed, radius):
    rng = np.random.default_rng(seed)
    picture = cv2.circle(np.full((64, 64), 200.0), (32, 32), radius + int(rng.integers(3)), 70, -1)
    return np.clip(cv2.GaussianBlur(picture, None, 1) + rng.normal(0, 3, picture.shape), 0, 255).astype(
        np.uint8
    )


def write(path, picture):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(".png", picture)[1].tobytes())


def small_table(folder):
    write_table(folder / "t {1}.csv")
    return {"t": {"preset": "pollen", "table": "t {1}.csv", "folds": 2}}


def test_crops_with_repeats_a_rare_class_and_awkward_names(empty_lab):
    crops = empty_lab.folder / "пыльца [1] {a}"
    for number in range(24):
        write(crops / "=big" / f"{number}.png", disc(number % 12, 22))
        write(crops / ("<b>small" if number else "<B>Small") / f"{number}.png", disc(100 + number, 12))
    write(crops / "rare" / "one.png", disc(200, 17))
    write(crops / "unlabelled" / "new.png", disc(300, 12))
    empty_lab.configure({"grains 1": {"preset": "pollen", "crops": crops.name, "folds": 3}})
    empty_lab.run()

    folds = empty_lab.table("grains 1/folds.csv").set_index("object_id")["fold"]
    assert all(folds[f"'=big/{number}.png"] == folds[f"'=big/{number + 12}.png"] for number in range(12))
    predictions = empty_lab.table("grains 1/predictions.csv").set_index("object_id")
    assert set(predictions["label"].dropna()) == {"'=big", "<b>small", "rare"}
    assert predictions.loc["unlabelled/new.png", "predicted"] == "<b>small"
    report = (empty_lab.folder / "results" / "report.html").read_text()
    assert "Too few labels to learn or test reliably: rare (1)" in report
    assert "&lt;b&gt;small" in report and "<b>small" not in report


def test_unlabelled_frames_with_masks_and_an_empty_frame_get_a_report(empty_lab):
    for name, radius in (("one", 15), ("none", 0)):
        mask = cv2.circle(np.zeros((64, 64), np.uint8), (32, 32), radius, int(radius > 0), -1)
        write(empty_lab.folder / "frames" / f"{name}.png", disc(0, 15) if radius else mask + 200)
        write(empty_lab.folder / "masks" / f"{name}_cp_masks.png", mask)
    empty_lab.configure({"d": {"preset": "pollen", "frames": "frames", "masks": "masks"}})
    empty_lab.run()
    objects = empty_lab.table("d/objects.csv")
    assert objects[["sample", "image"]].to_numpy().tolist() == [["frames", "one.png"]]
    assert np.allclose(objects[["x", "y", "length"]], [32, 32, 30], atol=1.2)
    assert (
        "No object was accepted in 1 frame: none.png"
        in (empty_lab.folder / "results/report.html").read_text()
    )


def test_snakemake_with_another_directory(empty_lab):
    elsewhere = empty_lab.folder / "elsewhere"
    elsewhere.mkdir()
    empty_lab.configure(small_table(elsewhere))
    options = ["-s", PIPELINE / "Snakefile", "--configfile", "config.yaml", "--directory", elsewhere]
    empty_lab.run(*options, "--", "folds", command=SNAKEMAKE)
    assert len(pd.read_csv(elsewhere / "results/t/folds.csv")) == 40


def test_as_a_snakemake_module(empty_lab):
    (empty_lab.folder / "Snakefile").write_text(
        "from lvqscope.paths import PIPELINE\n"
        "module lvq:\n"
        "    snakefile: str(PIPELINE / 'workflow' / 'Snakefile')\n"
        f"    config: {{'datasets': {small_table(empty_lab.folder)}}}\n"
        "use rule * from lvq as lvq_*\n"
    )
    empty_lab.run("lvq_predict", command=SNAKEMAKE)
    assert empty_lab.table("t/predictions.csv").eval("label == predicted").all()


def test_snakemakes_own_report(lab):
    lab.run("--report", "provenance.html")
    assert "samples.csv" in (lab.folder / "provenance.html").read_text()


def test_init_writes_a_config_for_the_given_folder_and_never_overwrites(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["init", "--frames", "my: frames", "--preset", "sperm"]) == 0
    assert main(["init"]) == 1
    assert "exists already" in capsys.readouterr().err
    settings = yaml.safe_load((tmp_path / "config.yaml").read_text())
    assert settings["datasets"] == {"my_frames": {"preset": "sperm", "frames": "my: frames"}}


def test_the_pages_of_a_stack_share_a_fold(empty_lab):
    for number in range(8):
        file = empty_lab.folder / "crops" / "ab"[number % 2] / f"{number}.tif"
        file.parent.mkdir(parents=True, exist_ok=True)
        tifffile.imwrite(file, [disc(2 * number + page, 15) for page in range(2)])
    empty_lab.configure({"d": {"preset": "pollen", "crops": "crops", "components": ["patch"], "folds": 4}})
    empty_lab.run("folds", "config.yaml")
    folds = empty_lab.table("d/folds.csv").merge(empty_lab.table("d/objects.csv"))
    assert len(folds) == 16 and (folds.groupby("image")["fold"].nunique() == 1).all()


def test_run_finds_the_config_of_another_directory(empty_lab):
    empty_lab.configure(small_table(empty_lab.folder))
    pending = Lab(empty_lab.folder.parent).pending("--directory", empty_lab.folder.name, "--", "features")
    assert pending == {"import_table": 1, "features": 1}


def test_simulate_writes_the_papers_number_of_heads_into_a_new_folder_only(tmp_path):
    assert main(["simulate", str(tmp_path)]) == 1
    assert main(["simulate", str(tmp_path / "new")]) == 0
    assert len(pd.read_csv(tmp_path / "new" / "truth.csv")) == 1368


def test_an_interpreter_below_a_folder_with_a_space(empty_lab):
    (environment := empty_lab.folder / "my tools").symlink_to(sys.prefix)
    empty_lab.configure(small_table(empty_lab.folder))
    empty_lab.run("features", command=[environment / "bin" / "python", "-m", "lvqscope", "run"])
    assert len(empty_lab.table("t/objects.csv")) == 40


def test_a_job_needs_no_module_that_windows_lacks():
    script = "import sys; sys.modules['resource'] = None; from lvqscope.stages import job; "
    script += "print(job.peak_megabytes())"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "0\n"


def test_the_slurm_profile_can_group_the_jobs_of_every_kind_of_data_set(lab):
    marked = CONFIG["boar"] | {"marked": "all", "pictures": ["overlays"]}
    monday = CONFIG["monday"] | {"model": "elsewhere/boar/model.npz"}
    lab.configure({"boar": marked, "monday": monday} | small_table(lab.folder), results="elsewhere")
    assert "Group job" in lab.run("--slurm", "--dry-run", "report", "paper")
