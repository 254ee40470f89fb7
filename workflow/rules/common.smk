# The checked config, and the functions that rules use to look things up in it.

import re
import sys

from lvqscope.core.errors import PROBLEM_MARK, InputError
from lvqscope.detectors.table import HELD_OUT_PARTS
from lvqscope.io.numbered_files import plane_files
from lvqscope.planning.interpreter import make_interpreter_safe_for_shells
from lvqscope.planning.labels import own_label_sources, page_label_sources
from lvqscope.planning.receipts import RUN_FOLDER
from lvqscope.planning.rules import Rules
from lvqscope.planning.run import Run
from lvqscope.workfiles import places

make_interpreter_safe_for_shells()
try:
    RUN = Run(config, workflow.configfiles, on_a_node=workflow.remote_exec)
except (InputError, OSError) as error:
    sys.exit(f"{PROBLEM_MARK}{error}")

# Every rule takes its inputs through `reads` and the rest through `settings`. A job then runs exactly when
# the content of either has changed.
RULES = Rules(RUN, rules)
reads, settings = RULES.reads, RULES.settings

RESULTS = RUN.config.results.as_posix()
OUT = f"{RESULTS}/{{dataset}}"
WORK = f"{OUT}/{places.WORK}"
LOGS = f"{OUT}/logs"
RUN_LOGS = f"{RESULTS}/{RUN_FOLDER}/logs"
MODEL = f"{OUT}/{places.MODEL}"
INDEX = f"{OUT}/{places.OBJECT_INDEX}"
SEGMENTS = f"{OUT}/{places.SEGMENTS}"
FEATURES = f"{OUT}/{places.FEATURES}"
PICTURES = f"{OUT}/pictures/.contents.json"
ENVIRONMENT = "../envs/lvqscope.yaml"

DATASETS = RUN.config.datasets
TABLES = [name for name, dataset in DATASETS.items() if dataset.source == "table"]
IMAGE_SETS = [name for name in DATASETS if name not in TABLES]
SIMULATED = [name for name, dataset in DATASETS.items() if dataset.simulate]
LEARNED = [name for name in IMAGE_SETS if RUN.learns_detector(name)]
SURVEYED = [name for name in IMAGE_SETS if name not in LEARNED]
AMENDED = [name for name in IMAGE_SETS if places.LABELLED_BATCH in RUN.batches(name)]
MARKED = [name for name in IMAGE_SETS if RUN.marked_images(name)]
TRAINED = [name for name in DATASETS if RUN.plans[name].trains]
COMPARED = [name for name in TRAINED if DATASETS[name].compare and not RUN.marks_one_class(name)]
PREDICTED = [name for name, dataset in DATASETS.items() if name in TRAINED or dataset.model]
UNCLASSIFIED = [name for name in DATASETS if name not in PREDICTED]
DRAWN = [name for name, dataset in DATASETS.items() if dataset.pictures]
PLANE_FILES = {name: plane_files(RUN.plans[name].images, one.reading) for name, one in DATASETS.items()}
FOLD_SHARES = 2
FAMILIES = ["context", "prototype", "peer"]


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    dataset=one_of(DATASETS),
    batch=r"[\w-]+",
    family=one_of(FAMILIES),
    part=r"\d+|none",
    share=r"\d+",


def more_each_attempt(first):
    return lambda wildcards, attempt: first * attempt


# Inputs


def only(names, patterns):
    return lambda wildcards: patterns if wildcards.dataset in names else None


def each(pattern, **values):
    return expand(str(pattern), **values, allow_missing=True)


def batches(pattern):
    return lambda wildcards: each(pattern, batch=RUN.batches(wildcards.dataset))


def image_batches(wildcards):
    return each(SEGMENTS, batch=list(RUN.plans[wildcards.dataset].batches))


def share_count(wildcards):
    return RUN.plans[wildcards.dataset].shares.get(wildcards.batch, 0)


def segment_shares(wildcards):
    return each(rules.segment_share.output.blocks, share=range(share_count(wildcards)))


def simulated_frames(wildcards):
    return only(SIMULATED, rules.simulate_frames.output.contents)


def without_part(part):
    return each(rules.train_detector.output.detectors, part=part)[0]


def detectors(wildcards):
    maker = rules.choose_detector if wildcards.dataset in LEARNED else rules.survey_images
    return only(IMAGE_SETS, maker.output.detectors)


def given_model(wildcards):
    model = DATASETS[wildcards.dataset].model
    return model and model.as_posix()


def model_to_apply(wildcards):
    return given_model(wildcards) or MODEL


# Settings, and the user's files behind them


def batch_names(wildcards):
    return RUN.batches(wildcards.dataset)


def batch_images(wildcards):
    return RUN.plans[wildcards.dataset].batches[wildcards.batch]


def survey_images(wildcards):
    return RUN.plans[wildcards.dataset].survey


def image_files(wildcards, images):
    """With the other files of their focus stacks."""
    folder, stacks = DATASETS[wildcards.dataset].path, PLANE_FILES[wildcards.dataset]
    named = [image for image in images if isinstance(image, str)]
    return {file: folder / file for image in named for file in stacks.get(image, [image])}


def image_settings(images):
    """For a stage that reads the `images` of a job, and their masks."""

    def masks(wildcards):
        pairs = RUN.plans[wildcards.dataset].masks
        return {image: pairs[image] for image in images(wildcards) if pairs}

    def sources(wildcards):
        folder = DATASETS[wildcards.dataset].masks
        of_masks = {f"mask of {image}": folder / mask["file"] for image, mask in masks(wildcards).items()}
        return image_files(wildcards, images(wildcards)) | of_masks

    where = {"folder": "path", "reading": "reading", "mask_folder": "masks"}
    return where | {"images": images, "masks": masks, "sources": sources}


def measured_files(wildcards):
    plan = RUN.plans[wildcards.dataset]
    return image_files(wildcards, plan.batches.get(wildcards.batch, plan.images))


def marked_image_files(wildcards):
    return image_files(wildcards, RUN.marked_images(wildcards.dataset))


def table_file(wildcards):
    return {"table": DATASETS[wildcards.dataset].path}


def label_files(wildcards):
    dataset = DATASETS[wildcards.dataset]
    return own_label_sources(dataset) | page_label_sources(dataset)


def all_image_files(wildcards):
    return image_files(wildcards, RUN.plans[wildcards.dataset].images)


def checks_file(wildcards):
    checks = DATASETS[wildcards.dataset].saved_checks
    return {"checks": checks} if checks else {}


def label_and_checks_files(wildcards):
    return label_files(wildcards) | checks_file(wildcards)


def label_and_image_files(wildcards):
    return label_files(wildcards) | all_image_files(wildcards)


def sample_sheet(wildcards):
    sheet = DATASETS[wildcards.dataset].samples
    return {"sample sheet": sheet} if sheet else {}


def pixel_size_for_model(wildcards):
    return DATASETS[wildcards.dataset].pixel_size or RUN.plans[wildcards.dataset].pixel_size


def sample_places(wildcards):
    return RUN.plans[wildcards.dataset].places


def chooses_method(wildcards):
    return wildcards.dataset in TRAINED and DATASETS[wildcards.dataset].training.method == "auto"


def marks_one_class(wildcards):
    return RUN.marks_one_class(wildcards.dataset)


def part_left_out(wildcards):
    return None if wildcards.part == "none" else int(wildcards.part)


def training(wildcards):
    return DATASETS[wildcards.dataset].training.model_dump()


def estimator_settings(wildcards):
    # The one training setting that the comparison methods share with `selected`.
    given = DATASETS[wildcards.dataset].training.model_dump(exclude_none=True)
    return {key: value for key, value in given.items() if key == "prototypes_per_class"}


_PLACES = {
    "folder": "path",
    "reading": "reading",
    "labels": "own_labels",
    "keep_labels": "keep_labels",
    "marked": "marked",
    "corrections": "saved_corrections",
}
LABELS = _PLACES | {"page_labels": "saved_page_labels"}
MARKS = _PLACES | {
    "geometry": lambda wildcards: RUN.plans[wildcards.dataset].marks["geometry"],
    "seed": "seed",
    "sources": marked_image_files,
    "among": LEARNED,
}
