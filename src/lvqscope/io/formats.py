"""Open an image file in whichever format its content has, and turn every failure into a plain message."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

from lvqscope.core.errors import InputError
from lvqscope.io.stored_frames import StoredFrame

MAX_GIGAPIXELS = 50
"""Of one plane. A whole slide of 25 × 75 mm has 30 at 0.25 µm a pixel."""

# By their first bytes. Each is imported only when a file needs it.
_OPENERS = {
    rb"II[*+]\0|MM\0[*+]": "lvqscope.io.tiff:open_tiff",
    rb"RIFF....AVI |....(ftyp|moov|mdat|wide)": "lvqscope.io.video:open_video",
    rb"\xda\xce\xbe\n|\0\0\0\x0cjP": "lvqscope.io.nikon:open_nd2",
    rb"p\0\0\0....\*": "lvqscope.io.leica:open_lif",
    rb"ZISRAWFILE": "lvqscope.io.zeiss:open_scenes",
    rb"": "lvqscope.io.bitmaps:open_bitmap",
}


class _FileError(InputError):
    """It names its file already."""


@contextmanager
def open_frames(path: Path) -> Iterator[list[StoredFrame]]:
    """The planes as the file stores them. Any failure to decode them is an InputError."""
    with explained(path), open_planes(path) as planes:
        yield planes


@contextmanager
def open_planes(path: Path) -> Iterator[list[StoredFrame]]:
    """The planes as the file stores them. Decoding them can fail too, and needs `explained`."""
    with path.open("rb") as file:
        start = file.read(16)
    opener = next(name for signature, name in _OPENERS.items() if re.match(signature, start, re.DOTALL))
    if start.startswith(b"ZISRAWFILE") and not find_spec("pylibCZIrw"):
        raise InputError(
            "CZI files need Zeiss's reader. Install it with `pip install pylibCZIrw`, "
            "or export the file as OME-TIFF."
        )
    with resolve_name(opener)(path) as planes:
        if not planes or min(min(plane.width, plane.height) for plane in planes) < 1:
            raise ValueError("it holds no frames")
        largest = max(planes, key=lambda plane: plane.width * plane.height)
        if largest.width * largest.height > MAX_GIGAPIXELS * 10**9:
            raise InputError(
                f"it has {largest.width} × {largest.height} pixels, but a scan can have up to "
                f"{MAX_GIGAPIXELS} gigapixels. Export the part that holds the specimen."
            )
        yield planes


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Any failure in reading the file becomes an InputError that names it."""
    try:
        yield
    except _FileError:
        raise
    except InputError as error:
        raise _FileError(f"{path}: {error}") from error
    except MemoryError as error:
        raise _FileError(
            f"{path}: memory ran out in reading it. It is damaged, or the job needs more."
        ) from error
    except Exception as error:  # the decoders raise a dozen kinds of error on damaged data
        cause = getattr(error, "strerror", None) or error
        raise _FileError(f"{path}: cannot read this image: {cause}. Replace or remove the file.") from error
