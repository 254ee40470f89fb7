"""What a run must know of a data set before any job starts: its batches, and what kind of labels it has.

Batches take seconds each. Those of the last run are kept as they were, so new images are all that a later
run reads.
"""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lvqscope.core.errors import InputError
from lvqscope.core.names import Source
from lvqscope.io.atomic import write_json
from lvqscope.io.folders import Places, crop_class, sample_places, survey_images
from lvqscope.io.listing import list_images
from lvqscope.io.mask_names import without_tool_outputs
from lvqscope.io.mask_values import Mask
from lvqscope.planning.config import Dataset
from lvqscope.planning.digests import Digests, digest
from lvqscope.planning.headers import large_files, stated_pixel_size
from lvqscope.planning.labels import enough_to_train, marks_summary
from lvqscope.planning.masks import plan_masks
from lvqscope.workfiles.places import PLAN, TABLE_BATCH

_IMAGES_PER_BATCH = {"frames": 100, "crops": 500}
_BYTES_PER_BATCH = 200_000_000
_SIMULATED_BATCHES = 2


@dataclass(frozen=True)
class Plan:
    batches: dict[str, list[str] | list[int]]
    """Image names by batch. Simulated frames do not exist yet, so theirs are [start, step] of the listing."""
    trains: bool
    survey: list[str] = field(default_factory=list)
    masks: dict[str, Mask] = field(default_factory=dict)
    marks: dict[str, Any] = field(default_factory=dict)
    """See `marks_summary`."""
    places: Places = field(default_factory=dict)
    shares: dict[str, int] = field(default_factory=dict)
    """For each batch that is one large file, how many jobs share the search for its objects."""
    pixel_size: float | None = None
    """As the first image states it, where a model must be fitted to the magnification."""

    @property
    def images(self) -> list[str]:
        return sorted(image for batch in self.batches.values() for image in batch if isinstance(image, str))


def plan_dataset(dataset: Dataset, digests: Digests, model_source: Source | None = None) -> Plan:
    """`model_source` is what the data set's `model` was trained on."""
    names = digests.derived(dataset.samples, _sample_names) if dataset.samples else []
    if dataset.source == "table":
        return Plan({TABLE_BATCH: []}, trains=not dataset.model)
    if dataset.simulate:
        count = math.ceil(_SIMULATED_BATCHES * dataset.simulate)
        return Plan({f"{start + 1}-of-{count}": [start, count] for start in range(count)}, not dataset.model)

    images, previous = _own_images(dataset), saved_plan(dataset) or Plan({}, False)
    present = set(images)
    kept = [[str(image) for image in batch if image in present] for batch in previous.batches.values()]
    added = sorted(present.difference(*kept))
    large = large_files(dataset.path, added) if dataset.source == "frames" else {}
    new = [*_chunks(dataset, [image for image in added if image not in large]), *([image] for image in large)]
    batches = {digest(batch): batch for batch in [*kept, *new] if batch}
    shares = previous.shares | {digest([image]): count for image, count in large.items()}
    try:
        places = sample_places(images, names, dataset.source, dataset.class_folders) if names else {}
    except InputError as error:
        raise InputError(f"{dataset.samples}: {error}") from None
    by_folder = dataset.source == "crops" and any(
        crop_class(i, dataset.class_folders, places) for i in images
    )
    marks = marks_summary(dataset, images, previous.marks, digests)
    labelled = dataset.labels or by_folder or marks.get("images") or enough_to_train(dataset.page_labels)
    # Then a new sample is all that is read.
    brings_its_survey = model_source == dataset.source and dataset.detector == "auto" and not dataset.polarity
    return Plan(
        batches=dict(batches),
        trains=bool(labelled and not dataset.model),
        survey=[] if brings_its_survey else survey_images(images, dataset.source),
        masks=plan_masks(dataset, images, digests),
        marks=marks,
        places=places,
        shares={batch: shares[batch] for batch in batches if batch in shares and not dataset.masks},
        pixel_size=stated_pixel_size(dataset.path / images[0], digests) if dataset.model else None,
    )


def saved_plan(dataset: Dataset) -> Plan | None:
    try:
        return Plan(**json.loads((dataset.results / PLAN).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def save_plan(dataset: Dataset, plan: Plan) -> None:
    write_json(dataset.results / PLAN, vars(plan))


def _sample_names(sheet: Path) -> list[str]:
    from lvqscope.io.sample_sheet import read_sample_sheet  # slow to load, and needed once for each sheet

    return read_sample_sheet(sheet).rows.index.tolist()


def _own_images(dataset: Dataset) -> list[str]:
    # With `frames: .`, the results and the masks lie among the frames.
    root = dataset.path.resolve()
    others = [folder.resolve() for folder in (dataset.results.parent, dataset.masks) if folder]
    inner = tuple(f"{other.relative_to(root).as_posix()}/" for other in others if root in other.parents)
    images = [image for image in list_images(dataset.path) if not image.startswith(inner)]
    if not images:
        raise InputError(f"Config, datasets.{dataset.name}: there are no images in {dataset.path}.")
    return without_tool_outputs(images)


def _chunks(dataset: Dataset, images: list[str]) -> Iterator[list[str]]:
    chunk: list[str] = []
    size = 0
    for image in images:
        chunk.append(image)
        size += Path(dataset.path, image).stat().st_size
        if len(chunk) == _IMAGES_PER_BATCH[dataset.source] or size >= _BYTES_PER_BATCH:
            yield chunk
            chunk, size = [], 0
    yield chunk
