# The checked config, and the functions that rules use to look things up in it.

import re
import sys
from pathlib import Path

from lvqscope.errors import PROBLEM_MARK, InputError
from lvqscope.planning.code import code_stamp
from lvqscope.planning.run import Run

try:
    RUN = Run(config, workflow.configfiles, follow_saved_plan=workflow.remote_exec)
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

# Snakemake knows which settings made a result only by its records in .snakemake. Where those are new or were
# lost, this file is newer than all results, so none is trusted.
RECORDS_BEGIN = Path(".snakemake/lvqscope-records-begin")
if not RECORDS_BEGIN.exists():
    RECORDS_BEGIN.parent.mkdir(exist_ok=True)
    RECORDS_BEGIN.touch()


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


def label_stamp(wildcards):
    return RUN.label_stamp(wildcards.dataset)


def source_stamp(wildcards):
    return RUN.source_stamp(wildcards.dataset)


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
    # The one training setting that the comparison methods share with `selected`.
    training = DATASETS[wildcards.dataset].training
    return {key: value for key, value in training.items() if key == "prototypes_per_class"}


FOLD_MODELS = [f"{WORK}/models/{share}" for share in range(FOLD_SHARES)]
