"""TIFF files: single images, stacks, ImageJ hyperstacks and OME-TIFF.

tifffile logs damage and carries on with fewer pages or with zeros, so completeness is checked here.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile, TiffFrame, TiffPage, TiffPageSeries

from lvqscope.core.arrays import Array
from lvqscope.io.stored_frames import StoredFrame

SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE)
_NAMED_AXES = {"T", "Z", "R", "M"}  # time, focus, position and mosaic tile, in tifffile's letters
_CUT_SHORT = "the file is cut short"


@contextmanager
def open_tiff(path: Path) -> Iterator[list[StoredFrame]]:
    """The frames of the file. Channels are the colours of one frame, and every other axis counts frames."""
    # Each file of a multi-file set is listed by itself, so following their links would count frames twice.
    with TiffFile(path, _multifile=False, is_mmstack=False, is_ndtiff=False) as file:
        _check_page_chain(file)
        described = file.is_ome or file.is_imagej or file.is_shaped
        if described and file.series[0].kind in ("ome", "imagej", "shaped"):
            whole = [series for series in file.series if not series.keyframe.is_reduced]
            yield [frame for series in whole for frame in _series_frames(series)]
            return
        if not file.is_ome and (file.imagej_metadata or {}).get("images", 1) > len(file.pages):
            raise ValueError(_CUT_SHORT)
        pages = [page.aspage() for page in file.pages]
        pages = [page for page in pages if not (page.is_reduced or page.is_mask)]  # thumbnails, transparency
        yield [_frame(page, [_plane(page)]) for page in pages]


def _check_page_chain(file: TiffFile) -> None:
    """Each page points to the next, and only the true last one points nowhere."""
    if not file.pages or (pointer := file.pages.next_page_offset) is None:
        raise ValueError(_CUT_SHORT)
    file.filehandle.seek(pointer)
    if file.filehandle.read(file.tiff.offsetsize) != bytes(file.tiff.offsetsize):
        raise ValueError(_CUT_SHORT)


def _series_frames(series: TiffPageSeries) -> list[StoredFrame]:
    page = series.keyframe
    count = series.size // page.size
    if series.dataoffset is None:
        planes = [_plane(stored) for stored in series]
    else:  # ImageJ gives a large stack a single header, and the planes simply follow one another
        planes = [_raw_plane(page, series.dataoffset + index * page.nbytes) for index in range(count)]
    if count > 1 and page.imagewidth <= 4 < page.imagelength:
        raise ValueError("its colours are stored as image columns; write it with photometric='rgb'")
    order = np.arange(count)[:, None]
    sizes = dict(zip(series.axes[: series.axes.find("Y")], series.shape, strict=False))
    channel_axis = series.axes.find("C", 0, series.axes.find("Y"))
    if channel_axis >= 0 and page.samplesperpixel == 1:
        order = np.moveaxis(order.reshape(series.shape[: series.axes.index("Y")]), channel_axis, -1)
        del sizes["C"]
    frames = [_frame(page, [planes[i] for i in channels]) for channels in order.reshape(-1, order.shape[-1])]
    if not sizes.keys() <= _NAMED_AXES or math.prod(sizes.values()) != len(frames):
        return frames
    places = product(*([f"{axis}={step + 1}" for step in range(size)] for axis, size in sizes.items()))
    return [replace(frame, axes=" ".join(place)) for frame, place in zip(frames, places, strict=True)]


def _plane(page: TiffPage | TiffFrame | None) -> Callable[[], Array]:
    if page is None or not any(page.databytecounts):
        raise ValueError("some of its frames are missing")
    if max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True))) > page.parent.filehandle.size:
        raise ValueError(_CUT_SHORT)
    return partial(page.asarray, maxworkers=1)


def _raw_plane(page: TiffPage, offset: int) -> Callable[[], Array]:
    file = page.parent
    if offset + page.nbytes > file.filehandle.size:
        raise ValueError(_CUT_SHORT)
    dtype = np.dtype(page.dtype).newbyteorder(file.byteorder)
    return lambda: file.filehandle.read_array(dtype, page.size, offset).reshape(page.shape)


def _frame(page: TiffPage, planes: Sequence[Callable[[], Array]]) -> StoredFrame:
    decodes_to_rgb = page.photometric == PHOTOMETRIC.YCBCR and page.compression == COMPRESSION.JPEG
    if page.photometric == PHOTOMETRIC.RGB or decodes_to_rgb:
        channels = 3
    elif page.photometric in _GREY:
        alphas = sum(extra != EXTRASAMPLE.UNSPECIFIED for extra in page.extrasamples)
        channels = len(planes) * (page.samplesperpixel - alphas)
    else:
        raise ValueError("its colours are neither grey nor RGB")
    if channels > 3:
        raise ValueError(
            f"it has {channels} channels, and a frame can have three. In Fiji, drop some with Image > "
            "Color > Arrange Channels or, if they are really frames, say so in Image > Properties"
        )
    if page.imagedepth > 1:
        raise ValueError("it stores a volume in one page")

    def values() -> Array:
        # page.shaped is (separate samples, depth, rows, columns, interleaved samples), one kind being 1.
        layers = [np.moveaxis(plane().reshape(page.shaped)[:, 0], 0, -1) for plane in planes]
        pixels = np.concatenate(layers, axis=3).reshape(page.imagelength, page.imagewidth, -1)
        return pixels[..., 0] if channels == 1 else pixels[..., :channels]

    return StoredFrame(page.imagewidth, page.imagelength, lambda: _as_displayed(values(), page), values)


def _as_displayed(pixels: Array, page: TiffPage) -> Array:
    if page.photometric == PHOTOMETRIC.MINISWHITE:
        if pixels.dtype.kind == "u":
            return (2**page.bitspersample - 1) - pixels
        return np.nanmax(pixels) - pixels if pixels.dtype.kind == "f" else ~pixels
    if page.photometric == PHOTOMETRIC.PALETTE and pixels.ndim == 2 and page.colormap is not None:
        return page.colormap.T.take(pixels, axis=0)
    if pixels.shape[2:] == (2,):  # a third channel halfway between leaves their mean as it is
        return np.dstack([pixels, pixels.mean(axis=2).astype(pixels.dtype)])
    return pixels
