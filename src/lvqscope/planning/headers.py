"""What the plan needs from the headers of image files. The readers are slow to load, so few are opened."""

import math
from collections.abc import Sequence
from pathlib import Path

from lvqscope.io.listing import PLAIN_SUFFIXES
from lvqscope.planning.digests import Digests

_MEGAPIXELS_PER_SHARE = 250
_MOST_SHARES = 200
_SMALLEST_LARGE_FILE = 4_000_000
"""In bytes. Even a nearly empty slide of several shares takes more."""
_MOST_OPENED, _ALWAYS_OPENED = 300, 100_000_000
"""Beyond this many files, only those of this size are opened. The rest go into ordinary batches."""


def large_files(folder: Path, images: Sequence[str]) -> dict[str, int]:
    """The images that are too much work for one job, each with the number of jobs that should share it."""
    sizes = {
        name: (folder / name).stat().st_size for name in images if not name.lower().endswith(PLAIN_SUFFIXES)
    }
    suspects = [
        image
        for rank, image in enumerate(sorted(sizes, key=sizes.__getitem__, reverse=True))
        if sizes[image] >= (_SMALLEST_LARGE_FILE if rank < _MOST_OPENED else _ALWAYS_OPENED)
    ]
    shares = {
        image: min(math.ceil(_megapixels(folder / image) / _MEGAPIXELS_PER_SHARE), _MOST_SHARES)
        for image in sorted(suspects)
    }
    return {image: count for image, count in shares.items() if count > 1}


def stated_pixel_size(image: Path, digests: Digests) -> float | None:
    return None if image.name.lower().endswith(PLAIN_SUFFIXES) else digests.derived(image, _pixel_size)


def _megapixels(image: Path) -> float:
    from lvqscope.io.formats import open_frames

    with open_frames(image) as planes:
        return sum(plane.width * plane.height for plane in planes) / 10**6


def _pixel_size(image: Path) -> float | None:
    from lvqscope.io.formats import open_frames

    with open_frames(image) as planes:
        return planes[0].pixel_size
