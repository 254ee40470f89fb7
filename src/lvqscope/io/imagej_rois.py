"""ImageJ's regions of interest: one in a .roi file, or the ROI Manager's set in a .zip file."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from zipfile import ZipFile

import numpy as np
from roifile import ROI_SUBTYPE, ROI_TYPE, ImagejRoi

from lvqscope.core.detection import Mark
from lvqscope.core.errors import InputError
from lvqscope.io.annotations import (
    MAX_MEGABYTES,
    TO_CENTRE,
    Annotation,
    LabelledMark,
    box_mark,
    pieces_mark,
    point_mark,
)
from lvqscope.io.text_files import check_size

MAX_ROIS = 100_000
MAX_SET_MEGABYTES = 250
_AREAS = (ROI_TYPE.POLYGON, ROI_TYPE.FREEHAND, ROI_TYPE.TRACED)
_OVAL_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
# The ROI Manager's "slice-y-x" or "y-x", and the UUID that roifile gives Cellpose's ROIs.
_AUTOMATIC = re.compile(r"(?:(\d{4,6})-)?\d{4,6}-\d{4,6}(?:-\d{1,3})?|\w{8}(?:-\w{4}){3}-\w{12}")
_NUMBERED = re.compile(r"\A\d+(?:[-_ ]|\Z)|[-_ ]\d+\Z")
_MADE_UNIQUE = re.compile(r"-\d+\Z")
_NO_NAMES = ("roi", "roiset")


def holds_rois(path: Path) -> bool:
    """False for some other archive."""
    with _reading(path):
        return any(True for _ in _contents(path))


def read_rois(path: Path, no_class: str) -> Annotation:
    """A ROI's name is its class, unless it is `no_class`: ImageJ names a single ROI after its file."""
    with _reading(path):
        rois = [(ImagejRoi.frombytes(data), stem) for stem, data in _contents(path)]
        names = ["" if (name := roi.name or stem) == no_class else name for roi, stem in rois]
        marks: list[LabelledMark] = []
        for number, ((roi, _), name, label) in enumerate(zip(rois, names, _classes(names), strict=True), 1):
            marks += _marks(roi, name, label, f"ROI {number}")
    return Annotation(marks, follows_tag=False)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with np.errstate(invalid="raise"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile and roifile raise a dozen kinds of error on damaged data
        raise InputError(f"{path}: cannot read these ImageJ ROIs ({error}).") from error


def _contents(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.suffix.lower() == ".roi":
        check_size(path, path.stat().st_size, MAX_MEGABYTES)
        yield path.stem, path.read_bytes()
        return
    with ZipFile(path) as archive:
        names = {entry: PurePosixPath(entry.filename) for entry in archive.infolist()}
        entries = [e for e, name in names.items() if name.suffix.lower() == ".roi" and name.name[0] != "."]
        if len(entries) > MAX_ROIS:
            raise InputError(f"{path}: a set can hold up to {MAX_ROIS:,} ROIs. Cut the image into tiles.")
        check_size(path, sum(entry.file_size for entry in entries), MAX_SET_MEGABYTES)
        for entry in entries:
            with archive.open(entry) as file:
                yield names[entry].stem, file.read(entry.file_size)


def _classes(names: list[str]) -> list[str]:
    """The names without the numbers that tell ROIs apart. One that several share is part of the class."""
    counts = Counter(names) + Counter(_MADE_UNIQUE.sub("", name) for name in names if "-" in name)
    graded = {
        _NUMBERED.sub("", name) for name, count in counts.items() if count > 1 and _NUMBERED.search(name)
    }

    def class_of(name: str) -> str:
        if _AUTOMATIC.fullmatch(name):
            return ""
        if _NUMBERED.sub("", name) in graded:
            return name
        first = _MADE_UNIQUE.sub("", name)
        return first if _NUMBERED.sub("", first) in graded else _NUMBERED.sub("", name)

    return ["" if label.lower() in _NO_NAMES else label for label in map(class_of, names)]


def _marks(roi: ImagejRoi, name: str, label: str, place: str) -> Iterator[LabelledMark]:
    label, plane = label or (f"group {roi.group}" if roi.group else ""), _plane(roi, name)
    if roi.roitype == ROI_TYPE.POINT:
        points = np.array(roi.coordinates(), float)
        counters = [0] * len(points) if roi.counters is None else roi.counters.tolist()
        pages = [0] * len(points) if roi.counter_positions is None else roi.counter_positions.tolist()
        for point, counter, page in zip(points, counters, pages, strict=True):
            kind = label if label and len(set(counters)) == 1 else f"counter {counter}"
            yield LabelledMark(point_mark([point]), kind, place, page or plane)
    elif roi.subtype not in (ROI_SUBTYPE.TEXT, ROI_SUBTYPE.IMAGE):
        yield LabelledMark(_shape(roi), label, place, plane)


def _shape(roi: ImagejRoi) -> Mark:
    """Areas are measured from the image's corner. Points and lines lie on the centres of pixels."""
    if roi.composite or roi.roitype in _AREAS:
        return pieces_mark([np.array(piece, float) - TO_CENTRE for piece in roi.coordinates(multi=True)])
    if roi.roitype not in (ROI_TYPE.RECT, ROI_TYPE.OVAL):
        points = np.array(roi.coordinates(), float)
        return point_mark(points[-1:] if roi.subtype == ROI_SUBTYPE.ARROW else points)
    corners = np.array([[roi.left, roi.top], [roi.right, roi.bottom]], float)
    if roi.subpixelrect:
        corners = np.cumsum([[roi.xd, roi.yd], [roi.widthd, roi.heightd]], axis=0)
    corners -= TO_CENTRE
    if roi.roitype == ROI_TYPE.RECT:
        return box_mark(corners)
    circle = np.column_stack([np.cos(_OVAL_ANGLES), np.sin(_OVAL_ANGLES)])
    return pieces_mark([corners.mean(axis=0) + circle * np.ptp(corners, axis=0) / 2])


def _plane(roi: ImagejRoi, name: str) -> int | Mapping[str, int]:
    if roi.c_position or roi.z_position or roi.t_position:
        return {"Z": max(roi.z_position, 1), "T": max(roi.t_position, 1)}
    automatic = _AUTOMATIC.fullmatch(name)
    return max(roi.position or int((automatic and automatic[1]) or 1), 1)
