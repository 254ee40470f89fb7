"""Joins the labelling page to a data set's config and to the workflow."""

import subprocess
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from lvqscope.api.model_file import read_model
from lvqscope.core.errors import InputError
from lvqscope.core.wording import counted
from lvqscope.io.images import FrameReader
from lvqscope.io.marks import read_positions
from lvqscope.planning.config import Dataset
from lvqscope.runner.workflow import run_workflow, snakemake_command
from lvqscope.store import ObjectStore
from lvqscope.ui.checklist import Check, draw_checklist
from lvqscope.ui.page.class_keys import class_keys, read_classes
from lvqscope.ui.page.desk import Project, RunProgress
from lvqscope.ui.page.gallery import Gallery
from lvqscope.ui.page.load import load_frames, load_gallery, load_results
from lvqscope.ui.page.records import Files


def page_project(config: Path | None, dataset: Dataset, options: Sequence[str] = ()) -> Project:
    """`options` are Snakemake's."""

    def run(on_progress: Callable[[RunProgress], None]) -> str:
        # Even if training fails, the objects must be left with their features.
        return run_workflow(config, ["features", "predict", "--keep-going", *options], on_progress).problem

    return Project(files_of(dataset), partial(gallery_of, dataset), run)


def files_of(dataset: Dataset) -> Files:
    classes = _classes_file(dataset, dataset.name)
    return Files(dataset.page_labels, dataset.corrections, classes, dataset.checks)


def gallery_of(dataset: Dataset, with_results: bool = False) -> Gallery:
    reader = FrameReader(dataset.path, dataset.reading)
    own = read_positions(reader, dataset.own_labels, None, dataset.keep_labels, dataset.marked)
    may_learn = (
        dataset.detector != "rules"
        and not (dataset.masks or dataset.simulate)
        and not (dataset.model and dataset.detector == "auto")
    )
    return replace(
        load_gallery(dataset.name, dataset.results, dataset.path, own, dataset.training, dataset.seed),
        frames=load_frames(dataset.results, own, dataset.pixel_size, may_learn)
        if dataset.source == "frames"
        else None,
        results=load_results(dataset.results) if with_results else None,
        model_classes=read_model(dataset.model).classifier.classes.tolist() if dataset.model else (),
        not_counted=dataset.not_counted,
        reading=dataset.reading,
    )


def inherited_classes(dataset: Dataset) -> list[str]:
    """Those of the data set that the `model` was trained on, so that they have the same keys here."""
    if not dataset.model:
        return []
    model = read_model(dataset.model)
    file = _classes_file(dataset, model.origin.dataset)
    names = class_keys(read_classes(file), ()) if file.exists() else {}
    return [name for name in names if name in model.classifier.classes]


def is_up_to_date(config: Path | None, *targets: str) -> bool:
    """By a dry run. Snakemake writes its answer to the standard output, which `run_workflow` leaves alone."""
    command = snakemake_command(config, [*targets, "--dry-run"])
    return b"Nothing to be done" in subprocess.run(command, capture_output=True, check=False).stdout


def table_checklist(dataset: Dataset, check: Check) -> str:
    """A feature table has no pictures, so its user is told which rows to label."""
    if not (results := load_results(dataset.results)):
        raise InputError("There is no model to check yet. Label some objects first, or give a `model`.")
    objects = ObjectStore(dataset.results).objects[["object_id"]].join(results.predictions.objects)
    waiting = draw_checklist(objects, dataset.checks, check, dataset.not_counted, dataset.seed)
    if waiting.empty:
        return f"{check.sample} needs no more labels for ±{100 * check.within:g} points. Call `lvqscope run`."
    return (
        f"Label {counted(len(waiting), 'object')} of {check.sample}. Then call this again.\n"
        f"In {dataset.path}, these are the rows {', '.join(waiting.sort_index())}."
    )


def _classes_file(dataset: Dataset, name: str) -> Path:
    return dataset.page_labels.parent / f"{name}.classes.csv"
