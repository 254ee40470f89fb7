"""What the plan needs to know of a data set's labels, found out as cheaply as possible."""

import csv
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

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


def marks_summary(
    dataset: Dataset, images: Sequence[str], previous: Mapping[str, Any], digests: Digests
) -> dict[str, Any]:
    """The frames that are marked in full. Reading labels is slow, so `previous` serves while it holds.

    `images` names them, `geometry` is a digest of their marks without the classes, and `classes` counts
    those. It is empty for labels that cannot mark a frame in full.
    """
    labels = dataset.own_labels
    if dataset.source != "frames" or not labels or dataset.marked == "some":
        return {}
    if dataset.marked is None and not may_hold_shapes(labels):
        return {}

    def made_from(marked: Sequence[str]) -> str:
        files = own_label_sources(dataset) | {f"image {image}": dataset.path / image for image in marked}
        contents = {name: digests.of(file) for name, file in files.items()}
        code = code_stamp("lvqscope.io.marks", digests)
        return digest([code, dataset.marked, dataset.keep_labels, images, contents])

    if previous and previous["made_from"] == made_from(previous["images"]):
        return dict(previous)

    from lvqscope.io.marks import class_names, geometry, read_positions  # slow to load

    marks = read_positions(dataset.path, labels, None, dataset.keep_labels, dataset.marked)
    assert marks is not None
    marks = marks[marks["in_full"]]
    marked = sorted(set(marks["image"]).intersection(images))
    facts = {"images": marked, "geometry": geometry(marks), "classes": len(class_names(marks))}
    return facts | {"made_from": made_from(marked)}


def enough_to_train(page_labels: Path) -> bool:
    """After a first few labels on the page, a run should still give its report."""
    if not page_labels.exists():
        return False
    with page_labels.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        counts = Counter(row.get("label") for row in csv.DictReader(file) if row.get("label") != "")
    # None: a spreadsheet has saved the file its own way, which is for the full reader to judge.
    return None in counts or sum(count >= _FEWEST_PAGE_LABELS for count in counts.values()) >= 2
