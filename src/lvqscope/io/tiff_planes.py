"""The pixels of one TIFF page, of which only the tiles, strips or rows that a region needs are read."""

import math
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFrame, TiffPage

from lvqscope.core.arrays import Array
from lvqscope.core.frames import Region
from lvqscope.io.stored_frames import CUT_SHORT, RGB, StoredFrame

MAX_SEGMENT_MEGABYTES = 600
"""A compressed tile or strip is decoded whole."""

_GREY = (PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.PALETTE)
_JPEG = (COMPRESSION.JPEG, COMPRESSION.OJPEG)
_APERIO_YCBCR = COMPRESSION.APERIO_JP2000_YCBC
_CHROMA_STEP = slice(46, 47)
"""Where a JPEG 2000 codestream gives the horizontal subsampling of its second component."""


def tiff_plane(
    page: TiffPage | TiffFrame, offset: int | None = None, *, palette: bool = True, alpha: bool = True
) -> StoredFrame:
    """The page or, given an `offset`, a plane like it that lies there without a header.

    Without `palette`, the numbers are the picture. Without `alpha`, transparency is one more channel.
    """
    key = page.keyframe
    assert key is not None
    if key.imagedepth > 1:
        raise ValueError("it stores a volume in one page")
    names = _sample_names(key, alpha)
    read = _reader(page, key, offset)

    def values(region: Region) -> Array:
        return read(region)[..., 0] if len(names) == 1 else read(region)[..., : len(names)]

    colours = key.colormap if palette and key.photometric == PHOTOMETRIC.PALETTE and len(names) == 1 else None

    def picture(region: Region) -> Array:
        if key.photometric == PHOTOMETRIC.MINISWHITE:
            return _inverted(values(region), key.bitspersample)
        return values(region) if colours is None else colours.T.take(values(region), axis=0)

    whole = Region(0, 0, key.imagewidth, key.imagelength)
    return StoredFrame(*whole[2:], picture, partial(values, whole), names if colours is None else RGB)


def _sample_names(page: TiffPage, alpha: bool) -> tuple[str, ...]:
    alphas = sum(extra != EXTRASAMPLE.UNSPECIFIED for extra in page.extrasamples) if alpha else 0
    count = page.samplesperpixel - alphas
    decodes_to_rgb = page.photometric == PHOTOMETRIC.YCBCR and page.compression in (*_JPEG, _APERIO_YCBCR)
    if page.photometric == PHOTOMETRIC.RGB or decodes_to_rgb:
        return RGB + ("",) * (count - len(RGB))
    if page.photometric in _GREY:
        return ("",) * count
    raise ValueError("its colours are neither grey nor RGB")


def _inverted(pixels: Array, bits: int) -> Array:
    if pixels.dtype.kind == "u":
        return (2**bits - 1) - pixels
    return np.nanmax(pixels) - pixels if pixels.dtype.kind == "f" else ~pixels


def _reader(page: TiffPage | TiffFrame, key: TiffPage, offset: int | None) -> Callable[[Region], Array]:
    """What reads a region as (rows, columns, samples). tifffile would fill what is missing with zeros."""
    if offset is None and not any(page.databytecounts):
        raise ValueError("some of its frames are missing")
    if (
        offset is None
        and key.is_contiguous
        and key.fillorder == 1
        and key.predictor == 1
        and key.dtype != bool
    ):
        offset = page.dataoffsets[0]
    if offset is not None:
        end, read = offset + key.nbytes, partial(_raw_region, key, offset)
    else:
        if math.prod(key.chunks) * key.bitspersample / 8 > MAX_SEGMENT_MEGABYTES * 10**6:
            raise ValueError(
                f"it is compressed in pieces of over {MAX_SEGMENT_MEGABYTES} MB. Save it as a tiled TIFF"
            )
        end = max(map(sum, zip(page.dataoffsets, page.databytecounts, strict=True)))
        read = partial(_decoded_region, page, key)
    if end > page.parent.filehandle.size:
        raise ValueError(CUT_SHORT)
    return read


def _raw_region(page: TiffPage, offset: int, region: Region) -> Array:
    # One kind of sample is always single.
    separate, _, height, width, interleaved = page.shaped
    dtype = np.dtype(page.dtype).newbyteorder(page.parent.byteorder)
    pixels = np.empty((separate, region.height, region.width, interleaved), page.dtype)
    rows_at_once = region.height if region.width == width else 1
    for sample in range(separate):
        for row in range(0, region.height, rows_at_once):
            run = pixels[sample, row : row + rows_at_once]
            start = ((sample * height + region.top + row) * width + region.left) * interleaved
            values = page.parent.filehandle.read_array(dtype, run.size, offset + start * dtype.itemsize)
            run[:] = values.reshape(run.shape)
    return _samples_last(pixels)


def _decoded_region(page: TiffPage | TiffFrame, key: TiffPage, region: Region) -> Array:
    separate, _, height, width, interleaved = key.shaped
    down, across = (key.tilelength, key.tilewidth) if key.is_tiled else (key.rowsperstrip, width)
    numbers = np.arange(len(page.dataoffsets)).reshape(
        separate, math.ceil(height / down), math.ceil(width / across)
    )
    wanted = (
        numbers[
            :,
            region.top // down : math.ceil(region.bottom / down),
            region.left // across : math.ceil(region.right / across),
        ]
        .ravel()
        .tolist()
    )
    pixels = np.zeros((separate, region.height, region.width, interleaved), key.dtype)
    unscanned = np.ones(pixels.shape[1:3], bool)
    for content, number in page.parent.filehandle.read_segments(
        [page.dataoffsets[number] for number in wanted],
        [page.databytecounts[number] for number in wanted],
        wanted,
        buffersize=2**24,
    ):
        segment, (sample, _, top, left, _), _ = key.decode(
            content, number, jpegtables=page.jpegtables, jpegheader=key.jpegheader
        )
        if segment is not None:
            if key.compression == _APERIO_YCBCR and content and content[_CHROMA_STEP] == b"\1":
                # The decoder converts to RGB only if subsampled chroma gives the colour space away.
                segment = cv2.cvtColor(segment[0][..., [0, 2, 1]], cv2.COLOR_YCrCb2RGB)[None]
            tile = Region(left, top, left + segment.shape[2], top + segment.shape[1])
            shared = tile.within(region)
            shared.seen_from(region).of(pixels[sample])[:] = shared.seen_from(tile).of(segment[0])
            shared.seen_from(region).of(unscanned)[:] = False
    if unscanned.any() and not unscanned.all():
        # Scanners leave out the tiles of empty glass. Black squares in their place would be objects.
        for layer in pixels:
            layer[unscanned] = np.median(layer[~unscanned][::7], axis=0)
    return _samples_last(pixels)


def _samples_last(pixels: Array) -> Array:
    return pixels[0] if len(pixels) == 1 else np.moveaxis(pixels[..., 0], 0, -1)
