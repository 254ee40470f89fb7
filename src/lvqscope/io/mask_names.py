"""What other tools name after a frame: its mask, and pictures that are neither frames nor masks.

Every workflow start runs this, so it imports nothing heavy.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from posixpath import basename, splitext
from typing import Literal, NamedTuple

from lvqscope.core.errors import InputError
from lvqscope.io.listing import list_files, list_images


class Export(NamedTuple):
    suffix: str
    """What follows the frame's name, as a pattern in lower case."""
    tool: str
    """Empty where many tools use the suffix."""
    holds: Literal["objects", "classes", "any mask", "no mask"]
    """With "objects", the background is 0. With "classes", it is one of them."""


_PLAIN = Export("", "", "any mask")
_LABELS = Export("[-_ .]labels?", "", "any mask")
# Of one tool's masks, the first is preferred. Cellpose puts its own suffix behind that of a picture.
_EXPORTS = (
    Export("_(cp_output|outlines|flows(_[0-2])?|dp|cellprob)(_cp_masks)?", "Cellpose", "no mask"),
    Export("_cp_masks", "Cellpose", "objects"),
    Export("_object[ -]identities", "ilastik", "objects"),
    Export("_(blockwise )?object predictions", "ilastik", "objects"),
    Export("_tracking-result", "ilastik", "objects"),
    Export("_multicut segmentation", "ilastik", "any mask"),
    Export("_simple[ _]segmentation( stage 2)?", "ilastik", "classes"),
    Export("_simple[ _]segmentation stage 1", "ilastik", "classes"),
    Export(
        "_(((blockwise )?object |pixel )?probabilities|uncertainty|features)( stage [12]| all stages)?",
        "ilastik",
        "no mask",
    ),
    Export("[-_ .](masks?|seg|segmentation)", "", "any mask"),
    _LABELS,
)
_SUFFIX = re.compile("(?:" + "|".join(f"(?P<e{n}>{e.suffix})" for n, e in enumerate(_EXPORTS)) + r")\Z")
_MASK_FOLDER = re.compile(r"(?:\A|/)(?:masks?|labels|segmentation(?:s|class|object)?)/", re.IGNORECASE)
_IMAGE_FOLDER = re.compile(r"(?:\A|(?<=/))(?:images|masks?|labels)/")
_INNER_EXTENSION = re.compile(r"(?:\.ome|\.png|\.jpe?g|\.tiff?|\.bmp)+\Z")


def export_of(file: str) -> Export:
    return _split(file)[1]


def without_tool_outputs(images: Sequence[str]) -> list[str]:
    """The images but those that a tool has made of another of them."""
    outputs = {image for image in images if export_of(image) is not _PLAIN or _MASK_FOLDER.search(image)}
    if not outputs:
        return list(images)
    frames = {basename(_bare(image)) for image in images if image not in outputs}
    return [image for image in images if image not in outputs or basename(_split(image)[0]) not in frames]


def pair_masks(images: Sequence[str], frames: Path, folder: Path) -> dict[str, str]:
    """Each frame's mask: the same path or, if that leaves no doubt, the same name, with a tool's suffix."""
    by_path, by_name = defaultdict(list), defaultdict(list)
    for mask in _other_files(folder, images, frames):
        # A frame's own name may end like a suffix.
        for path in {_bare(mask), _split(mask)[0]}:
            by_path[_IMAGE_FOLDER.sub("", path)].append(mask)
            by_name[basename(path)].append(mask)
    pairs: dict[str, str] = {}
    owners: dict[str, str] = {}
    for image in images:
        path = _IMAGE_FOLDER.sub("", _bare(image))
        near, anywhere = by_path[path], by_name[basename(path)]
        found = _preferred(near) or _preferred(anywhere)
        if len(found) > 1:
            raise InputError(
                f"{folder} holds several masks ({', '.join(found[:3])}) for {image}. "
                "Give each mask its frame's path and name, and keep one for each frame."
            )
        if not found:
            raise InputError(f"{folder} holds no mask for {image}. {_advice(anywhere, list_files(folder))}")
        if owners.setdefault(found[0], image) != image:
            raise InputError(f"{folder / found[0]} could be the mask of {owners[found[0]]} or of {image}.")
        pairs[image] = found[0]
    return pairs


def _other_files(folder: Path, images: Sequence[str], frames: Path) -> list[str]:
    """The images in `folder` that are not frames: Cellpose and ilastik save masks beside those."""
    own, root = {f"{frames.resolve()}/{image}" for image in images}, folder.resolve()
    return [file for file in list_images(folder) if f"{root}/{file}" not in own]


def _preferred(files: list[str]) -> list[str]:
    """The masks among them. One tool's several exports of one frame count as one."""
    masks = [file for file in files if export_of(file).holds != "no mask"]
    # ilastik's "Labels" are the strokes that it was trained on.
    masks = [mask for mask in masks if export_of(mask) is not _LABELS] or masks
    origins = {(export_of(mask).tool, _split(mask)[0]) for mask in masks}
    if len(origins) == 1 and export_of(masks[0]).tool:
        return [min(masks, key=lambda mask: _EXPORTS.index(export_of(mask)))]
    return masks


def _advice(pictures: list[str], files: list[str]) -> str:
    if pictures:
        return f"{pictures[0]} shows probabilities or another by-product. Export the segmentation itself."
    if any(export_of(file).tool == "Cellpose" for file in files):
        return (
            "Cellpose saves no PNG for a frame in which it finds nothing. "
            "Save the masks as TIFF (--save_tif), or move the frame away."
        )
    if arrays := [file for file in files if file.endswith((".npy", ".h5"))]:  # the two tools' defaults
        return f"Files such as {arrays[0]} are not read. Export the masks as PNG or TIFF."
    return "Give each mask its frame's path and name."


def _split(file: str) -> tuple[str, Export]:
    """The frame's path without its extension, and what the rest of the name says."""
    path = _bare(file)
    if found := _SUFFIX.search(path):
        return _INNER_EXTENSION.sub("", path[: found.start()]), _EXPORTS[int(str(found.lastgroup)[1:])]
    return path, _PLAIN


def _bare(file: str) -> str:
    return _INNER_EXTENSION.sub("", splitext(file)[0].lower())
