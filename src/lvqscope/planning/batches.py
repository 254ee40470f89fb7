"""Deal a data set's images into batches that take seconds each.

A batch is named after its images' names, sizes and times, so a changed image is a new batch to compute.
Batches of the last run are kept as they were, so new images are all that a later run reads.
"""

import hashlib
import json
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from lvqscope.errors import InputError
from lvqscope.formats.atomic import replacing
from lvqscope.formats.listing import list_images
from lvqscope.planning.config import Dataset
from lvqscope.planning.layout import crop_class, pair_masks, survey_images

BATCH_FOLDERS = ("segments", "features", "evidence")
_IMAGES_PER_BATCH = {"frames": 100, "crops": 500}
_BYTES_PER_BATCH = 200_000_000
_SIMULATED_BATCHES = 2


@dataclass(frozen=True)
class Plan:
    batches: dict[str, list[str] | list[int]]
    """Image names by batch. Simulated frames do not exist yet, so theirs are [start, step] of the listing."""
    survey: list[str] = field(default_factory=list)
    survey_stamp: str = ""
    masks: dict[str, str] = field(default_factory=dict)
    labelled_by_folder: bool = False


def plan_dataset(dataset: Dataset) -> Plan:
    if dataset.source == "table":
        return Plan({"table": []})
    if dataset.simulate:
        count = math.ceil(_SIMULATED_BATCHES * dataset.simulate)
        return Plan({f"{start + 1}-of-{count}": [start, count] for start in range(count)})

    images = _own_images(dataset)
    masks = pair_masks(images, dataset.masks) if dataset.masks else {}
    sizes, stamps = {}, {}
    for image in images:
        files = [dataset.path / image, *([dataset.masks / masks[image]] if dataset.masks else [])]
        facts = [file.stat() for file in files]
        sizes[image] = facts[0].st_size
        stamps[image] = f"{image} {[(fact.st_size, fact.st_mtime_ns) for fact in facts]}"

    previous = saved_plan(dataset)
    kept = [[str(i) for i in batch if i in stamps] for batch in previous.batches.values()] if previous else []
    placed = {image for batch in kept for image in batch}
    new = _chunks(
        [image for image in images if image not in placed], sizes, _IMAGES_PER_BATCH[dataset.source]
    )
    # A model brings its own calibration, which a new sample must not call into question.
    survey = [] if dataset.model else survey_images(images, dataset.source)
    return Plan(
        batches={digest(stamps[image] for image in batch): batch for batch in [*kept, *new] if batch},
        survey=survey,
        survey_stamp=digest(stamps[image] for image in survey),
        masks=masks,
        labelled_by_folder=dataset.source == "crops"
        and any(crop_class(i, dataset.class_folders) for i in images),
    )


def saved_plan(dataset: Dataset) -> Plan | None:
    file = _plan_file(dataset)
    return Plan(**json.loads(file.read_bytes())) if file.exists() else None


def save_plan(dataset: Dataset, plan: Plan) -> None:
    """Record the batches, and delete what earlier runs computed for batches that are gone."""
    with replacing(_plan_file(dataset)) as temporary:
        temporary.write_text(json.dumps(asdict(plan)), encoding="utf-8")
    for folder in BATCH_FOLDERS:
        for file in (dataset.results / "work" / folder).glob("*"):
            if file.stem not in plan.batches:
                file.unlink()


def files_stamp(paths: Iterable[Path]) -> str:
    """Changes when one of these files, or any file below one of these folders, does."""
    files = [file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])]
    return digest(
        f"{file} {file.stat().st_size} {file.stat().st_mtime_ns}" for file in files if file.is_file()
    )


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:16]


def _own_images(dataset: Dataset) -> list[str]:
    # With `frames: .`, the results and the masks lie among the frames.
    root = dataset.path.resolve()
    others = [folder.resolve() for folder in (dataset.results.parent, dataset.masks) if folder]
    inner = tuple(f"{other.relative_to(root).as_posix()}/" for other in others if root in other.parents)
    images = [image for image in list_images(dataset.path) if not image.startswith(inner)]
    if not images:
        raise InputError(f"Config, datasets.{dataset.name}: there are no images in {dataset.path}.")
    return images


def _plan_file(dataset: Dataset) -> Path:
    return dataset.results / "work" / "batches.json"


def _chunks(images: list[str], sizes: Mapping[str, int], most: int) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for image in images:
        chunk.append(image)
        size += sizes[image]
        if len(chunk) == most or size >= _BYTES_PER_BATCH:
            yield chunk
            chunk, size = [], 0
    yield chunk
