"""Which files in a folder are the user's. Every workflow start runs this, so it imports nothing heavy."""

import os
from collections.abc import Iterator
from pathlib import Path

from lvqscope.errors import InputError

IMAGE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".jfif",
    ".bmp",
    ".tif",
    ".tiff",
    ".btf",
    ".gif",
    ".webp",
    ".pgm",
    ".ppm",
)

_EXPORT_ADVICE = {
    suffix: advice
    for suffixes, advice in {
        ".czi .zvi .lsm .nd2 .lif .lof .oib .oif .oir .vsi .ims .dv .dm3 .dm4 .stk .ics .dcm .fits .jp2": (
            "open it in Fiji and use File > Save As > Tiff"
        ),
        ".svs .ndpi .scn .mrxs .bif": "export the slide as TIFF tiles, for example with QuPath",
        ".heic .heif .avif .jxl .psd .xcf .tga .dng .cr2 .cr3 .nef .arw .orf .rw2": (
            "export it as PNG or TIFF from a photo program"
        ),
        ".avi .mp4 .m4v .mov .mkv .wmv .mpg .mpeg .webm": (
            "export its frames as PNG, for example with `ffmpeg -i VIDEO frame%05d.png`"
        ),
    }.items()
    for suffix in suffixes.split()
}
_SYSTEM_FOLDERS = frozenset({"__MACOSX", "$RECYCLE.BIN", "System Volume Information", "@eaDir", "lost+found"})


def list_images(folder: Path) -> list[str]:
    """The images in and below `folder`, as sorted relative POSIX paths.

    A picture in a format that cannot be read is an error, unless it has been exported beside itself.
    """
    images, unreadable = [], []
    for name in list_files(folder):
        suffix = _suffix(name)
        if suffix in IMAGE_SUFFIXES:
            images.append(name)
        elif suffix in _EXPORT_ADVICE:
            unreadable.append(name)
    exported = {_stem(name) for name in images} if unreadable else set()
    for name in unreadable:
        if exported.isdisjoint((name, _stem(name))):
            raise InputError(
                f"{folder / name}: cannot read {_suffix(name)} files. "
                f"Please {_EXPORT_ADVICE[_suffix(name)]}, and move the original out of {folder}."
            )
    return images


def list_files(folder: Path) -> list[str]:
    """Every file in and below `folder` but hidden and system ones, as sorted relative POSIX paths."""
    try:
        return sorted(_walk(str(folder), "", frozenset()))
    except OSError as error:
        raise InputError(f"{error.filename}: cannot list this folder ({error.strerror}).") from error


def _walk(folder: str, prefix: str, ancestors: frozenset[tuple[int, int]]) -> Iterator[str]:
    status = Path(folder).stat()
    identity = (status.st_dev, status.st_ino)
    if identity in ancestors:  # a link back up the tree
        return
    with os.scandir(folder) as entries:
        visible = [entry for entry in entries if entry.name[0] != "." and entry.name not in _SYSTEM_FOLDERS]
    for entry in visible:
        if entry.is_dir():
            yield from _walk(entry.path, f"{prefix}{entry.name}/", ancestors | {identity})
        else:
            yield prefix + entry.name


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _stem(name: str) -> str:
    return name.rpartition(".")[0]
