"""TIFF files: single images, stacks, ImageJ hyperstacks, OME-TIFF, pyramids, and Aperio and Hamamatsu slides.

tifffile logs damage and carries on with fewer pages or with zeros, so completeness is checked here.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from tifffile import RESUNIT, TiffFile, TiffPage, TiffPages, TiffPageSeries

from lvqscope.core.frames import Region
from lvqscope.io.ome import MICROMETRES, OmeImage, own_part
from lvqscope.io.stored_frames import (
    CHANNEL,
    CUT_SHORT,
    FOCUS,
    GREY,
    MOST_PAGES,
    PAGE,
    PAGE_OR_COLOUR,
    SLICE,
    TIME,
    TOO_MANY_PAGES,
    StoredFrame,
    at_positions,
    calibration,
    places,
)
from lvqscope.io.tiff_planes import tiff_plane

_UNNAMED_AXES = "QI"  # tifffile's letters for "other" and "sequence"
_NOT_THE_SPECIMEN = re.compile(r"(label|macro|thumbnail|overview|map)( image)?", re.IGNORECASE)
_IMAGEJ_UNITS = MICROMETRES | dict.fromkeys(["micron", "microns", r"\u00B5m", "μm"], 1.0)
_LEAST_OPAQUE = 0.1
_GLANCE = Region(0, 0, 2048, 2048)
_APERIO_PIXEL_SIZE = re.compile(r"\|\s*MPP\s*=\s*(\d*\.?\d+)")


@contextmanager
def open_tiff(path: Path) -> Iterator[list[StoredFrame]]:
    """The planes of the file, without thumbnails, the slide's label and the levels of a pyramid."""
    with TiffFile(path, is_mmstack=False, is_ndtiff=False) as file:
        _check_page_chain(file)
        if not file.is_ome:
            size = _pixel_size(file)
            yield [replace(plane, pixel_size=size) for plane in _planes(file)]
            return
        xml, images = own_part(file.pages.first.description, path)
    with TiffFile(path, omexml=xml, is_mmstack=False, is_ndtiff=False, is_shaped=False) as file:
        if [series.kind for series in file.series] != ["ome"] * len(images):
            raise ValueError("its OME description does not fit its pages")
        yield at_positions(
            [
                _ome_planes(series, image)
                for series, image in zip(file.series, images, strict=True)
                if _shows_specimen(series)
            ]
        )


def _check_page_chain(file: TiffFile) -> None:
    """Each page points to the next, and only the true last one points nowhere."""
    if not file.pages or (pointer := file.pages.next_page_offset) is None:
        raise ValueError(CUT_SHORT)
    if len(file.pages) > MOST_PAGES:
        raise ValueError(TOO_MANY_PAGES)
    file.filehandle.seek(pointer)
    if file.filehandle.read(file.tiff.offsetsize) != bytes(file.tiff.offsetsize):
        raise ValueError(CUT_SHORT)


def _planes(file: TiffFile) -> list[StoredFrame]:
    described = file.is_imagej or file.is_shaped or file.is_svs or file.is_ndpi or file.is_lsm or file.is_qpi
    if described and file.series[0].kind not in ("generic", "uniform"):
        wanted = [series for series in file.series if _shows_specimen(series)]
        if file.is_ndpi:  # its levels are not always in the even steps by which tifffile knows a pyramid
            return _with_levels(wanted[0], [level for series in wanted for level in series.levels][1:])
        if any(series.ndim > series.keyframe.ndim for series in wanted) or len(wanted) == 1:
            return at_positions([_with_levels(series, series.levels[1:]) for series in wanted])
    elif (file.imagej_metadata or {}).get("images", 1) > len(file.pages):
        raise ValueError(CUT_SHORT)
    return _plain_pages([page.aspage() for page in file.pages])


def _shows_specimen(series: TiffPageSeries) -> bool:
    return not (series.keyframe.is_reduced or _NOT_THE_SPECIMEN.fullmatch(series.name or ""))


def _plain_pages(pages: Sequence[TiffPage]) -> list[StoredFrame]:
    pyramids: list[list[TiffPage]] = []
    for page in pages:
        if pyramids and _is_level_of(page, pyramids[-1][-1]):
            pyramids[-1].append(page)
        elif not (page.is_reduced or page.is_mask):  # thumbnails, transparency
            pyramids.append([page])
    return [
        replace(tiff_plane(page), place=place, levels=partial(_plain_levels, page, levels))
        for (page, *levels), place in zip(pyramids, places({PAGE: len(pyramids)}), strict=True)
    ]


def _plain_levels(page: TiffPage, later: Sequence[TiffPage]) -> list[StoredFrame]:
    below = [one.aspage() for one in TiffPages(page)] if page.subifds else []
    return [tiff_plane(level) for level in (*later, *below) if _is_level_of(level, page)]


def _is_level_of(page: TiffPage, larger: TiffPage) -> bool:
    """Not every writer of pyramids marks their levels as reduced."""
    scale = page.imagewidth / larger.imagewidth
    same_shape = scale < 1 and abs(page.imagelength - scale * larger.imagelength) <= 2
    same_type = (page.dtype, page.samplesperpixel) == (larger.dtype, larger.samplesperpixel)
    return same_shape and same_type and (page.is_reduced or larger.is_tiled)


def _ome_planes(series: TiffPageSeries, image: OmeImage) -> list[StoredFrame]:
    present = _with_levels(series, series.levels[1:], image.is_spread)
    for axis, kind in ((CHANNEL, "channels"), (FOCUS, "focus planes")):
        if len({plane.place.get(axis) for plane in present}) < _page_axes(series).get(axis, 1):
            raise ValueError(
                f"other files hold some of its {kind}. Join them, for example with `bfconvert` or by opening "
                "one in Fiji and saving it as a TIFF"
            )
    names = dict(enumerate(image.channels))
    return [
        replace(
            plane,
            pixel_size=image.pixel_size,
            channels=(names.get(plane.place.get(CHANNEL, 0), ""),)
            if plane.channels == GREY
            else plane.channels,
        )
        for plane in present
    ]


def _with_levels(
    series: TiffPageSeries, levels: Sequence[TiffPageSeries], has_gaps: bool = False
) -> list[StoredFrame]:
    if axis := _axis_stored_as_colour(series):
        stored = tiff_plane(series.keyframe, alpha=False)
        return [_sample_as_plane(stored, axis, sample) for sample in range(len(stored.channels))]
    sizes = _page_axes(series)
    alike = [level for level in levels if _page_axes(level) == sizes]
    return [
        replace(_plane(series, index), place=place, levels=partial(_level_planes, alike, index))
        for index, place in enumerate(places(sizes))
        if not has_gaps or series[index] is not None
    ]


def _level_planes(levels: Sequence[TiffPageSeries], index: int) -> list[StoredFrame]:
    return [_plane(level, index) for level in levels]


def _page_axes(series: TiffPageSeries) -> Mapping[str, int]:
    page, count = series.keyframe, series.size // series.keyframe.size
    if count > 1 and page.imagewidth <= 4 < page.imagelength:
        raise ValueError("its colours are stored as image columns; write it with photometric='rgb'")
    if count > 1 and series.axes.endswith("YXC") and page.samplesperpixel == 1:
        raise ValueError("its channels are stored as image columns; write it with planarconfig='contig'")
    sizes: dict[str, int] = {}
    for letter, size in zip(series.axes, series.shape, strict=True):
        if math.prod(sizes.values()) < count:
            axis = PAGE if letter in _UNNAMED_AXES else CHANNEL if letter == "S" else letter
            if letter == FOCUS and series.kind == "imagej" and TIME not in series.axes:
                facts = series.keyframe.parent.imagej_metadata or {}
                axis = SLICE if "hyperstack" in facts or "spacing" in facts else PAGE
            if axis in sizes:  # of several unnamed axes, the last may be channels
                sizes[axis] *= sizes.pop(PAGE_OR_COLOUR, 1)
                axis = PAGE_OR_COLOUR
            sizes[axis] = size
    return sizes if math.prod(sizes.values()) == count else {PAGE: count}


def _plane(series: TiffPageSeries, index: int) -> StoredFrame:
    key = series.keyframe
    palette, alpha = CHANNEL not in series.axes, not _alpha_may_be_a_channel(series)
    if series.is_truncated:  # ImageJ gives a large stack a single header, and the planes follow one another
        return tiff_plane(key, key.dataoffsets[0] + index * key.nbytes, palette=palette, alpha=alpha)
    if (page := series[index]) is None:
        raise ValueError("some of its frames are missing")
    return tiff_plane(page, palette=palette, alpha=alpha)


def _alpha_may_be_a_channel(series: TiffPageSeries) -> bool:
    """tifffile stores any array of four channels as RGBA. Real transparency is opaque in places."""
    key = series.keyframe
    if series.kind != "shaped" or key.samplesperpixel != 4 or not key.extrasamples:
        return False
    plane = tiff_plane(key, alpha=False)
    fourth = plane.picture(plane.whole.within(_GLANCE))[..., 3]
    opaque = np.iinfo(fourth.dtype).max if fourth.dtype.kind in "ui" else 1
    return CHANNEL in series.axes or bool(np.ptp(fourth) and np.mean(fourth == opaque) < _LEAST_OPAQUE)


def _axis_stored_as_colour(series: TiffPageSeries) -> str | None:
    """tifffile stores three or four grey pages as planar RGB, unless it is told otherwise."""
    if series.kind != "shaped" or series.ndim != 3 or series.keyframe.axes != "SYX":
        return None
    if series.axes[0] in (TIME, FOCUS):
        return series.axes[0]
    return None if "axes" in (series.keyframe.parent.shaped_metadata or [{}])[0] else PAGE_OR_COLOUR


def _sample_as_plane(stored: StoredFrame, axis: str, sample: int) -> StoredFrame:
    return StoredFrame(
        stored.width,
        stored.height,
        lambda region: stored.picture(region)[..., sample],
        lambda: stored.values()[..., sample],
        place={axis: sample},
    )


def _pixel_size(file: TiffFile) -> float | None:
    """The resolution tags alone are no calibration: most programs put a printer's there."""
    page = file.pages.first
    if file.is_svs:
        return (
            calibration(float(found[1]), None)
            if (found := _APERIO_PIXEL_SIZE.search(page.description))
            else None
        )
    if file.is_ndpi and page.resolutionunit == RESUNIT.CENTIMETER:
        unit = MICROMETRES["cm"]
    else:
        unit = _IMAGEJ_UNITS.get((file.imagej_metadata or {}).get("unit", ""), 0)
    return calibration(*(unit / pixels if pixels else None for pixels in page.resolution)) if unit else None
