"""Augmented copies of a frame, and the folders of a training set, told by their names."""

import re
from collections import Counter
from collections.abc import Iterable
from posixpath import basename, splitext

from lvqscope.core.wording import counted

_ROBOFLOW = re.compile(r"(.+?)(?:[-_](?:png|jpe?g|tiff?|bmp|webp))*\.rf\.[0-9a-z]+", re.IGNORECASE)
_AUGMENTOR = re.compile(r".*?_original_(.+)\.\w+_[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_CHANGE = (
    r"(?:aug(?:mented)?|[hv]?flip(?:ped)?(?:[-_]?(?:h|v|x|y|lr|ud|horizontal|vertical))?|mirror(?:ed)?"
    r"|rot(?:ated?|ation)?|blur(?:red)?|nois[ey]|bright(?:ness)?|contrast|zoom(?:ed)?|shear(?:ed)?|copy)"
    r"(?:[-_ ]?-?\d+)?"
)
_CHANGED = re.compile(rf"\A(?:{_CHANGE}[-_ ])+|(?:(?:[-_ .]| - ){_CHANGE})+\Z")
_COPY_FOLDER = re.compile(r"aug(?:mented|mentations?)?|originals?|output")
_SPLIT = r"(?:train(?:ing)?|val(?:id(?:ation)?)?|test(?:ing)?)"
_LAYOUT = re.compile(rf"(?:\A|(?<=/))(?:{_SPLIT}/images|images/{_SPLIT}(?:20\d\d)?|{_SPLIT}20\d\d)/", re.I)
_SPLIT_FOLDER = re.compile(rf"(?:\A|(?<=/)){_SPLIT}/", re.IGNORECASE)


def without_split_folders(image: str) -> str:
    """The path without folders such as train/images/, which say what a frame is for and not where it is from.

    A folder "test" by itself may well be a sample, unless Roboflow has named the frame.
    """
    path = _LAYOUT.sub("", image)
    return _SPLIT_FOLDER.sub("", path) if _ROBOFLOW.match(basename(image)) else path


def originals(images: Iterable[str]) -> dict[str, str]:
    """For each image that shows the same field as another one, a name that they share."""
    paths = {image: _plain_path(image) for image in images}
    present = set(paths.values())
    fields = {image: _field(path, present) for image, path in paths.items()}
    copied = {field for image, field in fields.items() if field != paths[image]}
    counts = Counter(fields.values())
    return {image: field for image, field in fields.items() if field in copied and counts[field] > 1}


def copy_notes(images: Iterable[str]) -> list[str]:
    shared = originals(images)
    if not shared:
        return []
    return [
        f"By their names, {len(shared):,} images are augmented copies or originals of "
        f"{counted(len(set(shared.values())), 'field')}, such as {next(iter(shared))}. The copies of a field "
        "are tested together, but each adds to its sample's counts."
    ]


def _plain_path(image: str) -> str:
    *folders, name = _SPLIT_FOLDER.sub("", without_split_folders(image)).lower().split("/")
    return "/".join(
        [*(folder for folder in folders if not _COPY_FOLDER.fullmatch(folder)), splitext(name)[0]]
    )


def _field(path: str, present: set[str]) -> str:
    name = basename(path)
    folder = path.removesuffix(name)
    if made := _ROBOFLOW.match(name) or _AUGMENTOR.fullmatch(name):
        return folder + made[1]
    # Without its original, pollen_aug_12 is more likely from August.
    original = folder + _CHANGED.sub("", name)
    return original if original in present else path
