"""Which files a path of labels stands for. Every workflow start runs this, so it imports nothing heavy."""

import os
from pathlib import Path

from lvqscope.io.annotation_names import ANNOTATION_SUFFIXES, class_lists
from lvqscope.io.listing import list_files


def may_hold_shapes(labels: Path) -> bool:
    return labels.is_dir() or labels.suffix.lower() in ANNOTATION_SUFFIXES


def label_sources(labels: Path, without: Path) -> dict[str, Path]:
    """Every file that reading `labels` may open, by its name as seen from there. None lies in `without`."""
    folder, names = labels.parent, [labels.name]
    if labels.is_dir():
        skipped = Path(os.path.relpath(without.resolve(), labels.resolve())).as_posix() + "/"
        listed = (name for name in list_files(labels) if not name.startswith(skipped))
        folder, names = labels, [name for name in listed if name.lower().endswith(ANNOTATION_SUFFIXES)]
    sources = {name: folder / name for name in names}
    for inner in {name.rpartition("/")[0] for name in names if name.lower().endswith(".txt")}:
        for rank, found in enumerate(class_lists(folder / inner)):
            sources[f"{found.name} for {inner}/" + "+" * rank] = found
    return sources
