# The checked config, and the functions that rules use to look things up in it.

import re
import sys
from pathlib import Path

from lvqscope.errors import PROBLEM_MARK, InputError
from lvqscope.planning.batches import files_stamp
from lvqscope.planning.code import code_stamp
from lvqscope.planning.run import Run

try:
    RUN = Run(config, follow_saved_plan=workflow.remote_exec)
except InputError as error:
    sys.exit(f"{PROBLEM_MARK}{error}")

DATASETS = RUN.config.datasets
RESULTS = RUN.config.results.as_posix()
OUT = f"{RESULTS}/{{dataset}}"
WORK = f"{OUT}/work"
LOGS = f"{OUT}/logs"
ENVIRONMENT = "../envs/lvqscope.yaml"

TABLES = [name for name, dataset in DATASETS.items() if dataset.source == "table"]
IMAGE_SETS = [name for name in DATASETS if name not in TABLES]
TRAINED = [name for name in DATASETS if RUN.trains(name)]
PREDICTED = [name for name, dataset in DATASETS.items() if name in TRAINED or dataset.model]
FOLD_SHARES = 2


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of(DATASETS),
    batch=r"[\w-]+",
    share=r"\d+",


def settings(*fields, **computed):
    """A rule's `settings`: keyword arguments for its stage, so that a change reruns the stages that use it.

    `fields` are taken from the data set. A computed value is a field's name or a function of the wildcards.
    """

    def look_up(wildcards):
        dataset = DATASETS[wildcards.dataset]
        values = {
            key: source(wildcards) if callable(source) else getattr(dataset, source)
            for key, source in (dict(zip(fields, fields)) | computed).items()
        }
        return {key: str(value) if isinstance(value, Path) else value for key, value in values.items()}

    return look_up


def more_each_attempt(first):
    return lambda wildcards, attempt: first * attempt


def each_batch(folder, names):
    return [
        f"{RESULTS}/{name}/work/{folder}/{batch}.npz" for name in names for batch in RUN.plans[name].batches
    ]


def batches(folder):
    return lambda wildcards: each_batch(folder, [wildcards.dataset])


def simulated_frames(wildcards):
    return [f"{OUT}/simulated".format(**wildcards)] if DATASETS[wildcards.dataset].simulate else []


def batch_images(wildcards):
    return RUN.plans[wildcards.dataset].batches[wildcards.batch]


def survey_images(wildcards):
    return RUN.plans[wildcards.dataset].survey


def masks_of(images):
    return lambda wildcards: RUN.masks(wildcards.dataset, images(wildcards))


def label_files(wildcards):
    return [str(file) for file in DATASETS[wildcards.dataset].label_files]


def own_label_files(dataset):
    # Simulated labels do not exist before the run; they come with the frames.
    return [file for file in dataset.label_files if not (dataset.simulate and file == dataset.labels)]


def table_file(dataset):
    return [dataset.path]


def can_watch(path):
    # Snakemake takes braces for wildcards, and misses an edit to a file inside a folder.
    return "{" not in str(path) and not path.is_dir()


def watched(files):
    """Those of a data set's `files` that can be a rule's inputs."""
    return lambda wildcards: [str(file) for file in files(DATASETS[wildcards.dataset]) if can_watch(file)]


def stamp_of_unwatched(files):
    """A parameter that stands in for the others."""
    return lambda wildcards: files_stamp(f for f in files(DATASETS[wildcards.dataset]) if not can_watch(f))


def given_model(wildcards):
    model = DATASETS[wildcards.dataset].model
    return [str(model)] if model else []


def model_to_apply(wildcards):
    return given_model(wildcards) or [f"{OUT}/model.npz".format(**wildcards)]


def if_among(names, *paths):
    return lambda wildcards: [
        path.replace("{dataset}", wildcards.dataset) for path in paths if wildcards.dataset in names
    ]


def answer_files(wildcards):
    families = ["context", "prototype", "peer"] if DATASETS[wildcards.dataset].compare else []
    parts = families + [f"selected{share}" for share in range(FOLD_SHARES)]
    return expand(f"{WORK}/answers/{{part}}.npz", dataset=wildcards.dataset, part=parts)


def estimator_settings(wildcards):
    training = DATASETS[wildcards.dataset].training
    return {key: training[key] for key in ("prototypes_per_class",) if key in training}


FOLD_MODELS = [f"{WORK}/models/{share}" for share in range(FOLD_SHARES)]
