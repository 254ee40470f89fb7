"""Annotation files of any format: which image each is for, and where its marks lie in that frame."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from lvqscope.core.detection import Mark
from lvqscope.core.errors import InputError
from lvqscope.io.annotation_names import ANNOTATION_SUFFIXES
from lvqscope.io.annotations import Annotation
from lvqscope.io.coco import coco_annotations, is_coco
from lvqscope.io.formats import open_frames
from lvqscope.io.image_names import ImageNames
from lvqscope.io.imagej_rois import holds_rois, read_rois
from lvqscope.io.images import image_size
from lvqscope.io.labelme import is_labelme, labelme_annotations
from lvqscope.io.orientation import NO_TURN, Turn, views_of
from lvqscope.io.stored_frames import CHANNEL, FOCUS, PAGE, SLICE, TIME
from lvqscope.io.text_files import read_text
from lvqscope.io.voc import read_voc
from lvqscope.io.yolo import is_yolo, read_yolo, scheme_in

MAX_JSON_MEGABYTES = 250
_LARGEST_MARK = 2
"""In sizes of its frame."""
_ROUNDING_PIXELS = 2
_ROI_SUFFIXES = (".roi", ".zip")
_ROI_SET = re.compile(r"[-_ .]?(?:roi[-_ ]?set|rois?)\Z|\Aroi[-_ ]?set[-_ .]?", re.IGNORECASE)
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON and YAML can escape what no CSV file can hold
_UPLOAD_PREFIX = re.compile(r"\A(?:.*/)?[0-9a-f]{8}-")  # Label Studio's


class PlacedMark(NamedTuple):
    image: str
    """As the annotation names it, if there is no such image."""
    page: int
    mark: Mark
    label: str
    source: str


class _Match(NamedTuple):
    annotation: Annotation
    image: str | None
    name: str
    """What to call the image if there is none."""


def is_annotation_file(path: Path) -> bool:
    suffix = path.suffix.lower()
    return suffix in ANNOTATION_SUFFIXES and (suffix != ".txt" or is_yolo(path))


def placed_marks(
    folder: Path, files: Sequence[str], frames: Path, images: ImageNames
) -> Iterator[PlacedMark]:
    """The marks in `files`, which lie below `folder`. Notes and other files among them are passed over."""
    finder = _ImageFinder(folder, files, frames, images)
    earlier: dict[str, list[list[PlacedMark]]] = defaultdict(list)
    for file in finder.files:
        for annotation, image, name in finder.matches(file):
            if image:
                placed = _in_frame(annotation, frames / image, folder / file)
            else:
                placed = [(1, mark.mark) for mark in annotation.marks]
            marks = [
                PlacedMark(image or name, page, mark, given.label, f"{file}, {given.place}")
                for (page, mark), given in zip(placed, annotation.marks, strict=True)
            ]
            if _HALF_A_CHARACTER.search("".join([name, *(mark.label for mark in marks)])):
                raise InputError(f"{folder / file}: a name in it is not valid Unicode. Type it again.")
            if not image:
                yield from marks
            elif marks and not any(_repeats(marks, other) for other in earlier[image]):
                earlier[image].append(marks)
                yield from marks


def _repeats(marks: list[PlacedMark], others: list[PlacedMark]) -> bool:
    """Whether these are the same marks again, as when a folder holds an export in two formats."""
    if sorted((one.page, one.label) for one in marks) != sorted((one.page, one.label) for one in others):
        return False
    here, there = ([(one.mark.x, one.mark.y) for one in group] for group in (marks, others))
    return bool(KDTree(there).query(here)[0].max() <= _ROUNDING_PIXELS)


class _ImageFinder:
    """Reads each file, and finds its images by the names that its tool gives."""

    def __init__(self, folder: Path, files: Sequence[str], frames: Path, images: ImageNames) -> None:
        self.files = [
            file for file in map(PurePosixPath, files) if file.suffix.lower() in ANNOTATION_SUFFIXES
        ]
        self._folder, self._frames, self._images = folder, frames, images
        self._stem_counts = Counter(file.stem for file in self.files)
        self._scheme_in = cache(scheme_in)

    def matches(self, file: PurePosixPath) -> list[_Match]:
        path, suffix = self._folder / file, file.suffix.lower()
        if suffix == ".txt":
            return self._yolo(file)
        if suffix in _ROI_SUFFIXES:
            return self._rois(file)
        annotations, for_many = _read_json(path) if suffix == ".json" else (read_voc(path), False)
        return [(self._of_entry if for_many else self._of_file)(file, one) for one in annotations]

    def _yolo(self, file: PurePosixPath) -> list[_Match]:
        path = self._folder / file
        _, image, name = self._of_file(file, Annotation([]))
        if image:
            size = views_of(self._frames / image).from_tagged.of_size(image_size(self._frames / image))
            return [_Match(Annotation(read_yolo(path, size, self._scheme_in(path.parent))), image, name)]
        if not is_yolo(path):
            return []
        # Without an image there are no positions, but the labels must still be listed.
        marks = read_yolo(path, (1, 1), self._scheme_in(path.parent))
        return [_Match(Annotation([mark._replace(mark=Mark(np.nan, np.nan)) for mark in marks]), None, name)]

    def _of_file(self, file: PurePosixPath, annotation: Annotation) -> _Match:
        image = self._meant_by(self._names(file, file.stem, annotation.image_names), file)
        return _Match(annotation, image, str(file.with_suffix("")))

    def _of_entry(self, file: PurePosixPath, annotation: Annotation) -> _Match:
        """One of a COCO file's images, which lie beside it or in a folder that it is named after."""
        name, folder = annotation.image_names[0], (self._folder / file).absolute().parent
        subset = file.stem.rpartition("_")[2]  # instances_train2017.json
        names = [f"{place}/{name}" for place in (file.parent, folder, subset) if str(place) != "."]
        if "/" in name or not self._images.has_folder(file.parent.name):
            names += [name, _UPLOAD_PREFIX.sub("", name)]
        return _Match(annotation, self._meant_by(names, file), name)

    def _rois(self, file: PurePosixPath) -> list[_Match]:
        """ROIs do not name their image. Their file or their folder does, unless there is only one."""
        path, stem = self._folder / file, _ROI_SET.sub("", file.stem)
        if not holds_rois(path):
            return []
        names = self._names(file, file.stem) + (self._names(file, stem) if stem else [])
        namesake = self._meant_by(names, file)
        folders = [_ROI_SET.sub("", str(folder)) for folder in (file.parent, path.absolute().parent)]
        image = namesake or self._meant_by(folders, file)
        if image is None and (not stem or file.suffix.lower() == ".roi"):
            image = self._images.only_one(str(file.parent))
        if image is None and not stem:
            raise InputError(
                f"{path}: ROIs do not say which image they are for. "
                f"Name the file after it, such as frame01_{file.name}."
            )
        return [_Match(read_rois(path, no_class=file.stem if namesake else ""), image, stem)]

    def _names(self, file: PurePosixPath, stem: str, inner_names: Sequence[str] = ()) -> list[str]:
        """What the image of a file may be called, the likeliest first."""
        own_name = str(file.parent / stem)
        yolo_twin = f"/{own_name}".replace("/labels/", "/images/")  # train/labels/1.txt, train/images/1.png
        names = [own_name, yolo_twin, str((self._folder / own_name).absolute())]
        # A name can do without its folder only if that folder neither tells files apart nor is a sample.
        if self._stem_counts[file.stem] == 1 and not self._images.has_folder(file.parent.name):
            # The file's own name comes first: copies and renamed files keep a stale name inside.
            names += [stem, *inner_names, _UPLOAD_PREFIX.sub("", stem)]
        return names

    def _meant_by(self, names: Sequence[str], file: PurePosixPath) -> str | None:
        return self._images.meant_by(names, str(self._folder / file))


def _read_json(path: Path) -> tuple[list[Annotation], bool]:
    """Nothing if this is some other JSON file; and whether the format is one for many images."""
    text, kind = read_text(path, MAX_JSON_MEGABYTES), "LabelMe or COCO"
    try:
        document = json.loads(text)
        if not isinstance(document, dict):
            return [], False
        if is_coco(document):
            kind = "COCO"
            return coco_annotations(document), True
        kind = "LabelMe"
        return labelme_annotations(document) if is_labelme(document) else [], False
    except KeyError as error:
        raise InputError(f"{path}: an entry in this {kind} file has no {error}.") from error
    except (ValueError, TypeError, AttributeError, IndexError, OverflowError, RecursionError) as error:
        raise InputError(f"{path}: cannot read this {kind} file ({error}).") from error


def _in_frame(annotation: Annotation, image: Path, path: Path) -> list[tuple[int, Mark]]:
    """The page of each mark, and the mark in the frame as lvqscope reads it."""
    size, views = image_size(image), views_of(image)
    turns = [views.from_tagged, views.from_stored][:: 1 if annotation.follows_tag else -1]
    turn = next((t for t in turns if annotation.image_size in (None, t.of_size(size))), None)
    if turn is None:
        raise InputError(
            f"{path}: drawn on an image of {' × '.join(map(str, annotation.image_size or ()))} pixels, but "
            f"{image} has {size[0]} × {size[1]}. Use the images that were annotated."
        )
    marks = [mark.mark if turn == NO_TURN else _turned(mark.mark, turn, size) for mark in annotation.marks]
    for mark, given in zip(marks, annotation.marks, strict=True):
        if mark.box and max(mark.box) > _LARGEST_MARK * max(size):
            raise InputError(f"{path}, {given.place}: it is far larger than {image}. Correct or delete it.")
    return list(zip(_pages(annotation, image, path), marks, strict=True))


def _turned(mark: Mark, turn: Turn, size: tuple[int, int]) -> Mark:
    x, y = turn.of_points(np.array([mark.x, mark.y]), size).tolist()
    box = (mark.box[1], mark.box[0]) if mark.box and turn.swaps else mark.box
    return Mark(x, y, box, None if mark.outline is None else turn.of_points(mark.outline, size))


def _pages(annotation: Annotation, image: Path, path: Path) -> list[int]:
    if all(mark.plane == 1 for mark in annotation.marks):
        return [1] * len(annotation.marks)
    with open_frames(image) as frames:
        steps = [frame.place for frame in frames if not frame.place.get(CHANNEL)]
    by_steps = {
        (sum(step.get(axis, 0) for axis in (FOCUS, SLICE, PAGE)) + 1, step.get(TIME, 0) + 1): page
        for page, step in enumerate(steps, 1)
    }
    pages = []
    for mark in annotation.marks:
        plane = mark.plane
        page = by_steps.get((plane["Z"], plane["T"]), 0) if isinstance(plane, Mapping) else plane
        if len(steps) > 1 and not 1 <= page <= len(steps):
            raise InputError(f"{path}, {mark.place}: it lies on a slice that {image} does not have.")
        pages.append(page if len(steps) > 1 else 1)  # ImageJ counts a single frame's channels as slices
    return pages
