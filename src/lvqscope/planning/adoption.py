"""Results without receipts, as of release 0.1: logs and titles tell which files are ours."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from lvqscope.core.errors import InputError
from lvqscope.planning.digests import Digests
from lvqscope.planning.receipts import Receipt, receipt_folder

_FINISHED = b"of processor time after the imports"
_WORK_FILES = [
    *(
        f"work/{name}.npz"
        for name in ("objects", "labels", "folds", "training", "context", "scores", "predictions")
    ),
    *(f"work/{name}.npz" for name in ("base_answers", "outcomes", "detection", "findings")),
    *(f"work/{name}.json" for name in ("batches", "calibration", "section")),
    *(
        f"work/{folder}/*.npz"
        for folder in ("segments", "features", "evidence", "answers", "detectors", "models/**")
    ),
]
# By rule: its log, and the files that it wrote.
_DATASET_JOBS = {
    "simulate_frames": ("logs/simulate.log", ["simulated/**/*"]),
    "gather_objects": ("logs/objects.log", ["objects.csv", "images.csv"]),
    "import_table": ("logs/table.log", ["objects.csv", "images.csv"]),
    "attach_labels": ("logs/labels.log", ["label_problems.csv"]),
    "make_folds": ("logs/folds.log", ["folds.csv"]),
    "train_model": ("logs/train.log", ["model.npz"]),
    "score_methods": ("logs/score.log", ["metrics.csv"]),
    "score_detection": ("logs/detection.log", ["detection.csv"]),
    "predict_samples": ("logs/predict.log", ["predictions.csv", "samples.csv"]),
    "tabulate_samples": (
        "logs/results.log",
        [
            *(f"{name}.csv" for name in ("groups", "replicates", "totals", "morphometry", "measurements")),
            *("results.xlsx", "outlines/.contents.json", "outlines/**/*.geojson", "outlines/**/*.rois.zip"),
        ],
    ),
    "draw_objects": (
        "logs/pictures.log",
        [
            f"pictures/{name}"
            for name in (".contents.json", "legend.png", "overlays/**/*.jpg", "crops/*/*.png")
        ],
    ),
}
_PAGE_JOBS = {
    "write_report": ("report", b"<title>lvqscope report</title>"),
    "write_paper": ("paper", b"<title>The papers' experiments</title>"),
}
# Beside the tables that index.json lists.
_LONG_TABLES = ["learning_curves", "error_by_objects", "prototypes", "hlvq_runs", "hlvq_weights"]


def adopt(results: Path, datasets: Iterable[str], digests: Digests) -> None:
    """Give such files receipts that are never current, so that a run may replace them."""

    def record(rule: str, wildcards: dict[str, str], files: Iterable[Path]) -> None:
        outputs = {file.relative_to(results).as_posix(): digests.of(file) for file in files if file.is_file()}
        if outputs:
            Receipt(rule, wildcards, "", outputs).write(results)

    for name in datasets:
        if not receipt_folder(results, name).exists():
            for rule, files in list(_dataset_files(results / name)):
                record(rule, {"dataset": name}, files)
    if not receipt_folder(results, None).exists():
        for rule, (page, title) in _PAGE_JOBS.items():
            signs = {results / f"{page}.html": title, results / f"{page}.log": _FINISHED}
            record(rule, {}, (file for file, sign in signs.items() if _holds(file, sign)))


def _dataset_files(folder: Path) -> Iterator[tuple[str, list[Path]]]:
    if not (any(folder.glob("work/[bp]*.json")) or any(map(_finished, folder.glob("logs/*.log")))):
        if theirs := next(folder.glob("logs/**/*.log"), None):
            raise InputError(
                f"{theirs} is not lvqscope's, and lies where a run writes its logs. Move it elsewhere."
            )
        return
    yield "working_files", [file for pattern in _WORK_FILES for file in folder.glob(pattern)]
    for rule, (log, patterns) in _DATASET_JOBS.items():
        if _finished(folder / log):
            yield rule, [file for pattern in patterns for file in folder.glob(pattern)]
    if _finished(folder / "logs/paper.log") and (index := folder / "paper/index.json").exists():
        sections = json.loads(index.read_bytes())["sections"]
        names = [entry["file"] for section in sections for entry in section["figures"] + section["tables"]]
        names += [index.name, ".contents.json", *(f"{table}.csv" for table in _LONG_TABLES)]
        yield "run_experiments", [index.with_name(name) for name in names]


def _finished(log: Path) -> bool:
    return _holds(log, _FINISHED)


def _holds(file: Path, sign: bytes) -> bool:
    return file.is_file() and sign in file.read_bytes()
