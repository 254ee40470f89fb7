"""Image files as arrays: whole frames, regions of them, and overviews."""

import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from posixpath import dirname, join
from typing import Self

import numpy as np

from lvqscope.core.arrays import Array, Image
from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef, Region
from lvqscope.core.reading import AS_THE_FILE_SAYS, Reading
from lvqscope.core.scans import LazyFrame, is_scan
from lvqscope.io.channels import pages_of
from lvqscope.io.formats import explained, open_frames, open_planes
from lvqscope.io.numbered_files import frame_part, plane_files
from lvqscope.io.regions import as_floats, grey_if_colourless, read_fused, read_region
from lvqscope.io.split_frames import fields_across
from lvqscope.io.stacks import Field, fields_of

MAX_MEGAPIXELS = 80
"""Of what is held in memory at full size. A larger frame is read region by region, or reduced."""


class FrameReader:
    """Reads the frames of the files in a folder. Threads may share it.

    The last file stays open, so that going through a video or a scan decodes each part of it once.
    A frame is named by its `image` and `page`, and any page of a focus stack names the whole stack.
    """

    def __init__(self, folder: Path, reading: Reading = AS_THE_FILE_SAYS) -> None:
        self.folder, self.reading = folder, reading
        self._fields: dict[FrameRef, Field] = {}
        self._listed: dict[str, dict[str, list[str]]] = {}
        self._lock, self._file = threading.RLock(), ExitStack()
        weakref.finalize(self, self._file.close)

    def refs(self, image: str) -> list[FrameRef]:
        """The frames of a file, in its order. A later plane of a focus stack has none of its own."""
        with self._opened(image) as fields:
            starts = (field for page, field in fields.items() if page == next(iter(field.planes)))
            return [field.ref for field in starts if field.ref.image == image]

    def frame_of(self, ref: FrameRef) -> FrameRef:
        """The whole frame that this page is, or is a focus plane of."""
        with self._field(ref) as field:
            return field.ref

    def frame_pages(self, image: str) -> dict[int, int]:
        """For each page of the file, the `page` of its frame."""
        with self._opened(image) as fields:
            return {page.page: field.ref.page for page, field in fields.items() if page.image == image}

    def extent(self, ref: FrameRef) -> Region:
        """All of the frame, without decoding it."""
        with self._field(ref) as field:
            return field.first.whole

    def plane_count(self, ref: FrameRef) -> int:
        """1, unless the frame is a focus stack."""
        with self._field(ref) as field:
            return len(field.planes)

    def read(self, ref: FrameRef, longest: int | None = None, plane: int | None = None) -> Image:
        """The frame, or as much of `ref.region` as lies in it.

        With `longest`, it is reduced until neither side has more pixels. A focus stack is fused, unless
        `plane` picks one of its planes, counting from 0.
        """
        with self._field(ref) as field:
            region = (ref.region or field.first.whole).within(field.first.whole)
            _check_size(region, longest)
            planes = list(field.planes.values())
            if plane is not None and not 0 <= plane < len(planes):
                raise InputError(f"there is no focus plane {plane + 1}; the last one is {len(planes)}.")
            if plane is None and len(planes) > 1:
                return grey_if_colourless(read_fused(planes, region, longest))
            return grey_if_colourless(read_region(planes[plane or 0], region, longest))

    def lazy(self, ref: FrameRef) -> LazyFrame:
        return LazyFrame(self.extent(ref), lambda region: self.read(replace(ref, region=region)))

    def kept(self, ref: FrameRef) -> LazyFrame:
        """As `lazy`, for many small reads: a frame that is no scan is decoded once, and stays in memory."""
        frame = self.lazy(ref)
        if is_scan(frame.extent):
            return frame
        whole = cache(lambda: self.read(ref))
        return LazyFrame(frame.extent, lambda region: region.of(whole()))

    def close(self) -> None:
        with self._lock:
            self._fields = {}
            self._file.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _field(self, ref: FrameRef) -> Iterator[Field]:
        with self._opened(ref.image) as fields:
            if (page := FrameRef(ref.image, ref.page)) not in fields:
                last = max(one.page for one in fields)
                raise InputError(f"there is no page {ref.page}; the last one is {last}.")
            yield fields[page]

    @contextmanager
    def _opened(self, image: str) -> Iterator[dict[FrameRef, Field]]:
        with self._lock, explained(self.folder / image):
            if FrameRef(image) not in self._fields:
                self.close()
                self._fields = self._open(image)
            yield self._fields

    def _open(self, image: str) -> dict[FrameRef, Field]:
        files = self._plane_files(image)
        if FrameRef(image) in (joined := fields_across(self.folder, files, self.reading)):
            return joined
        pages = pages_of(self._file.enter_context(open_planes(self.folder / image)), self.reading)
        return {
            page: field for field in fields_of(image, pages, self.reading.stacks) for page in field.planes
        }

    def _plane_files(self, image: str) -> list[str]:
        if not frame_part(image, self.reading):
            return []
        if (folder := dirname(image)) not in self._listed:
            names = [join(folder, file.name) for file in (self.folder / folder).iterdir()]
            self._listed[folder] = plane_files(names, self.reading)
        return self._listed[folder].get(image, [])


def read_image(path: Path, page: int = 1, reading: Reading = AS_THE_FILE_SAYS) -> Image:
    """One frame; pages count from 1."""
    with FrameReader(path.parent, reading) as reader:
        return reader.read(FrameRef(path.name, page))


def image_size(path: Path) -> tuple[int, int]:
    """The width and height of the first frame, without decoding it."""
    with open_frames(path) as frames:
        return frames[0].width, frames[0].height


def to_image(pixels: Array) -> Image:
    """Grey or RGB values of any type as an `Image`. Integers are divided by their type's maximum."""
    return as_floats(grey_if_colourless(pixels))


def _check_size(region: Region, longest: int | None) -> None:
    if min(region.width, region.height) < 1:
        raise InputError("this region lies outside the frame.")
    zoom = min((longest or np.inf) / max(region.width, region.height), 1)
    if region.width * region.height * zoom**2 > MAX_MEGAPIXELS * 10**6:
        raise InputError(
            f"it has {region.width} × {region.height} pixels, but this step needs it whole, and can take up "
            f"to {MAX_MEGAPIXELS} megapixels. Cut the image into tiles, or scale it down."
        )
