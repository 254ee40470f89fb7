"""What the plan needs to know of a data set's labels, found out as cheaply as possible."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lvqscope.core.names import IN_FRAME
from lvqscope.detectors.table import LEARNS_FROM_MARKS
from lvqscope.io.label_sources import label_sources, may_hold_shapes
from lvqscope.planning.code import code_stamp
from lvqscope.planning.config import Dataset
from lvqscope.planning.digests import Digests, digest

_FEWEST_PAGE_LABELS = 3  # of each of two classes


def own_label_sources(dataset: Dataset) -> dict[str, Path]:
    """By name, every file that reading the user's own labels may open."""
    if not dataset.own_labels or dataset.simulate:
        return {}
    return label_sources(dataset.own_labels, without=dataset.results.parent)


def page_label_sources(dataset: Dataset) -> dict[str, Path]:
    """The same for what was said on the labelling page."""
    return {
        f"page's {file.name}": file for file in (dataset.saved_page_labels, dataset.saved_corrections) if file
    }


def marks_summary(
    dataset: Dataset, images: Sequence[str], previous: Mapping[str, Any], digests: Digests
) -> dict[str, Any]:
    """The frames that are marked in full. Reading labels is slow, so `previous` serves while it holds.

    `images` names them, `geometry` is a digest of their marks without the classes, and `classes` counts
    those. Frames that were completed on the page count once they are worth learning from.
    """
    labels, corrections = dataset.own_labels, dataset.saved_corrections
    own_marks = labels and dataset.marked != "some" and (dataset.marked or may_hold_shapes(labels))
    if dataset.source != "frames" or not (own_marks or corrections):
        return {}
    from_page = page_label_sources(dataset) if corrections else {}

    def made_from(marked: Sequence[str]) -> str:
        images_read = {f"image {image}": dataset.path / image for image in marked}
        files = own_label_sources(dataset) | from_page | images_read
        contents = {name: digests.of(file) for name, file in files.items()}
        code = code_stamp("lvqscope.io.marks", digests)
        settings = [dataset.marked, dataset.keep_labels, dataset.detector, repr(dataset.reading)]
        return digest([code, *settings, images, contents])

    if previous and previous["made_from"] == made_from(previous["images"]):
        return dict(previous)
    facts = _read_marks(dataset, images)
    return facts | {"made_from": made_from(facts["images"])}


def _read_marks(dataset: Dataset, images: Sequence[str]) -> dict[str, Any]:
    # These are slow to load.
    from lvqscope.io.corrections import read_corrections
    from lvqscope.io.images import FrameReader
    from lvqscope.io.marks import class_names, completed_work, geometry, read_positions, worth_learning

    corrections = dataset.saved_corrections
    page_labels = dataset.saved_page_labels if corrections else None
    reader = FrameReader(dataset.path, dataset.reading)
    positions = read_positions(
        reader, dataset.own_labels, page_labels, dataset.keep_labels, dataset.marked, corrections
    )
    if positions is None:
        return {"images": []}
    marks = positions[positions["in_full"]]
    from_page = marks["chosen"] == IN_FRAME
    insisted_on = dataset.detector in LEARNS_FROM_MARKS or not from_page.all()
    if not (insisted_on or worth_learning(*completed_work(positions, read_corrections(corrections, reader)))):
        return {"images": []}
    return {
        "images": sorted(set(marks["image"]).intersection(images)),
        "geometry": geometry(marks),
        "classes": len(class_names(positions if from_page.any() else marks)),
    }


def enough_to_train(page_labels: Path) -> bool:
    """After a first few labels on the page, a run should still give its report."""
    if not page_labels.exists():
        return False
    with page_labels.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        counts = Counter(row.get("label") for row in csv.DictReader(file) if row.get("label") != "")
    # None: a spreadsheet has saved the file its own way, which is for the full reader to judge.
    return None in counts or sum(count >= _FEWEST_PAGE_LABELS for count in counts.values()) >= 2
