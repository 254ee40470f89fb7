"""Which files hold annotations or their classes' names. Every workflow start runs this, so it is light."""

import re
from pathlib import Path

ANNOTATION_SUFFIXES = (".txt", ".json", ".xml", ".roi", ".zip")
YAML_SUFFIXES = (".yaml", ".yml")
_USUAL_LISTS = ("classes.txt", "obj.names", "classes.names", "data.yaml", "data.yml", "dataset.yaml")
_LEVELS_SEARCHED = 3  # data.yaml stands two folders above labels/train/
_NAMES_KEY = re.compile(rb"""(?:^(?:\xef\xbb\xbf)?|[{,\r] ?)["']?names["']? ?:""", re.MULTILINE)
_BYTES_SEARCHED = 1_000_000


def class_lists(folder: Path) -> list[Path]:
    """The files that may name YOLO's class numbers: those in `folder` first, and then those just above it.

    Ultralytics takes a YAML file of any name. In one folder, those of a usual name stand for all.
    """
    folder, found = folder.absolute(), []
    for parent in [folder, *folder.parents][:_LEVELS_SEARCHED]:
        usual = [parent / name for name in _USUAL_LISTS if (parent / name).is_file()]
        if not any(file.suffix in YAML_SUFFIXES for file in usual):
            usual += sorted(file for file in parent.glob("[!.]*.y*ml") if _names_classes(file))
        found += usual or sorted(
            filter(Path.is_file, [*parent.glob("[!.]*.names"), parent / "_darknet.labels"])
        )
    return found


def is_usual_list(file: Path) -> bool:
    return file.name in _USUAL_LISTS


def _names_classes(file: Path) -> bool:
    try:
        with file.open("rb") as content:
            return file.suffix in YAML_SUFFIXES and bool(_NAMES_KEY.search(content.read(_BYTES_SEARCHED)))
    except OSError:  # someone else's file, two folders up
        return False
