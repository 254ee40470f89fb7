"""Which files in a folder are the user's. Every workflow start runs this, so it imports nothing heavy."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lvqscope.core.errors import InputError

PLAIN_SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".bmp", ".gif", ".webp", ".pgm", ".ppm")
"""These files are decoded whole, and state no pixel size."""
TIFF_SUFFIXES = (".tif", ".tiff", ".btf")
_ORIGINAL_SUFFIXES = (".nd2", ".czi", ".lif", ".svs", ".ndpi", ".mp4", ".m4v", ".mov", ".avi")
"""Labs often keep an export beside these."""
IMAGE_SUFFIXES = (*PLAIN_SUFFIXES, *TIFF_SUFFIXES, *_ORIGINAL_SUFFIXES)

_EXPORT_ADVICE = {
    suffix: advice
    for suffixes, advice in {
        ".zvi .lsm .lof .oib .oif .oir .vsi .ims .dv .dm3 .dm4 .stk .ics .dcm .fits .jp2": (
            "open it in Fiji and use File > Save As > Tiff"
        ),
        ".scn .mrxs .bif": "export the slide as OME-TIFF, for example with QuPath",
        ".heic .heif .avif .jxl .psd .xcf .tga .dng .cr2 .cr3 .nef .arw .orf .rw2": (
            "export it as PNG or TIFF from a photo program"
        ),
        ".mkv .wmv .webm .mpg .mpeg": "convert it, for example with `ffmpeg -i VIDEO -crf 10 video.mp4`",
    }.items()
    for suffix in suffixes.split()
}
# Files with any other suffix, or none, are told by their first bytes: PNG, JPEG, TIFF or BMP.
_NOT_IMAGES = (".txt", ".json", ".xml", ".csv", ".npy", ".roi", ".bak", ".orig", ".tmp", ".part", "~")
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|BM.{4}\0{4}", re.DOTALL)
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "lost+found"})


def list_images(folder: Path) -> list[str]:
    """The images in and below `folder`, as sorted relative POSIX paths.

    An original that has been exported beside itself is left out. Any other picture in a format that cannot
    be read is an error.
    """
    images, originals = [], []
    for name in list_files(folder):
        suffix = _suffix(name)
        if suffix in _EXPORT_ADVICE or suffix in _ORIGINAL_SUFFIXES:
            originals.append(name)
        elif suffix in IMAGE_SUFFIXES or (not suffix.endswith(_NOT_IMAGES) and _is_image(folder / name)):
            images.append(name)
    exported = {_stem(name).removesuffix(".ome") for name in images} if originals else set()
    readable = [name for name in originals if exported.isdisjoint((name, _stem(name)))]
    for name in readable:
        if _suffix(name) in _EXPORT_ADVICE:
            raise InputError(
                f"{folder / name}: cannot read {_suffix(name)} files. "
                f"Please {_EXPORT_ADVICE[_suffix(name)]}, and move the original out of {folder}."
            )
    images = sorted(images + readable)
    for name in images:
        if _UNDECODED_BYTE.search(name):  # no table or page could show this name
            raise InputError(
                f"{str(folder / name)!a}: this name is not UTF-8. Rename the file or its folder."
            )
    return images


def list_files(folder: Path) -> list[str]:
    """Every file in and below `folder` but hidden and system ones, as sorted relative POSIX paths."""
    try:
        return sorted(_walk(folder, "", frozenset(folder.resolve().parents)))
    except OSError as error:
        raise InputError(f"{error.filename}: cannot list this folder ({error.strerror}).") from error


def _walk(folder: Path, prefix: str, ancestors: frozenset[Path]) -> Iterator[str]:
    real_folder = folder.resolve()
    if real_folder in ancestors:  # a link back up the tree
        return
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if entry.name[0] != "." and entry.name not in _SYSTEM_FOLDERS]
    for entry in visible:
        # DirEntry.is_dir needs no system call, but fails on a link that points to itself.
        if Path(entry).is_dir() if entry.is_symlink() else entry.is_dir():
            yield from _walk(Path(entry), f"{prefix}{entry.name}/", ancestors | {real_folder})
        else:
            yield prefix + entry.name


def _is_image(path: Path) -> bool:
    if not (path.is_file() and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return bool(_SIGNATURE.match(file.read(10)))


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _stem(name: str) -> str:
    return name.rpartition(".")[0]
