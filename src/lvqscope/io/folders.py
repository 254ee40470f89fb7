"""What the folders and names of a data set's images mean."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from lvqscope.core.errors import InputError
from lvqscope.core.names import Source
from lvqscope.io.listing import list_images

_UNLABELLED_FOLDERS = ("unlabelled", "unlabeled")
_MASK_SUFFIXES = ("", "_cp_masks", "_masks", "_mask", "_simple segmentation", "_object identities")
_SURVEY_FRAMES = 12
_SURVEY_FRAMES_PER_SAMPLE = 3
_SURVEY_CROPS = 60


def sample_of(image: str, source: Source, class_folders: bool) -> str:
    """The sample that a path puts an image in; empty if it names none."""
    folders = image.split("/")[:-1]
    needed = 2 if source == "crops" and class_folders else 1
    return folders[0] if len(folders) >= needed else ""


def crop_class(image: str, class_folders: bool) -> str:
    """The class that a path gives a crop; empty if it gives none."""
    folders = image.split("/")[:-1]
    if len(folders) < (1 if class_folders else 2):
        return ""
    name = folders[:2][-1]
    return "" if name.lower() in _UNLABELLED_FOLDERS else name


def survey_images(images: Sequence[str], source: Source) -> list[str]:
    """The images from which the objects' length and polarity are estimated.

    Frames come from the first few samples, so that a later sample does not change how the others are read.
    """
    if source == "crops":
        return _spread(images, _SURVEY_CROPS)
    samples = [
        list(group) for _, group in itertools.groupby(images, lambda image: sample_of(image, source, False))
    ]
    each = max(_SURVEY_FRAMES_PER_SAMPLE, _SURVEY_FRAMES // len(samples))
    return [image for sample in samples for image in _spread(sample, each)][:_SURVEY_FRAMES]


def pair_masks(images: Sequence[str], folder: Path) -> dict[str, str]:
    """Each frame's mask: the same path or, if that leaves no doubt, the same name, with a tool's suffix."""
    by_path, by_name = defaultdict(list), defaultdict(list)
    for mask in list_images(folder):
        by_path[_bare(mask)].append(mask)
        by_name[_bare(mask).rpartition("/")[2]].append(mask)
    pairs: dict[str, str] = {}
    owners: dict[str, str] = {}
    for image in images:
        path = _bare(image)
        found = [mask for suffix in _MASK_SUFFIXES for mask in by_path[path + suffix]]
        found = found or [
            mask for suffix in _MASK_SUFFIXES for mask in by_name[path.rpartition("/")[2] + suffix]
        ]
        if len(found) != 1:
            problem = f"several masks ({', '.join(found[:3])})" if found else "no mask"
            raise InputError(
                f"{folder} holds {problem} for {image}. Give each mask its frame's path and name."
            )
        if owners.setdefault(found[0], image) != image:
            raise InputError(f"{folder / found[0]} could be the mask of {owners[found[0]]} or of {image}.")
        pairs[image] = found[0]
    return pairs


def _bare(image: str) -> str:
    return PurePosixPath(image).with_suffix("").as_posix().lower().removesuffix(".ome")


def _spread(items: Sequence[str], count: int) -> list[str]:
    count = min(count, len(items))
    return [items[index * len(items) // count] for index in range(count)]
