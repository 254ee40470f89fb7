"""Regions and overviews of large files, and what scanners put beside the specimen."""

import io

import cv2
import imagecodecs
import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_allclose

from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef, Region
from lvqscope.io import regions
from lvqscope.io.images import FrameReader

RNG = np.random.default_rng(0)
SLIDE = cv2.resize(RNG.integers(0, 256, (12, 16, 3), np.uint8), (384, 256), interpolation=cv2.INTER_CUBIC)
LEVELS = [SLIDE, np.full((64, 96, 3), 77, np.uint8)]  # a level that gives itself away
LABEL = np.zeros((40, 40, 3), np.uint8)
PLAIN = {"metadata": None, "photometric": "rgb"}
TILED = PLAIN | {"tile": (32, 48)}


def pyramid(path, first=None, level=None):
    with tifffile.TiffWriter(path) as file:
        file.write(LEVELS[0], **TILED | (first or {}))
        file.write(LEVELS[1], **TILED | (level or {}))


def ome_pyramid(path):
    with tifffile.TiffWriter(path, ome=True) as file:
        file.write(LEVELS[0], tile=(32, 32), subifds=1, metadata={"PhysicalSizeX": 0.25})
        file.write(LEVELS[1], tile=(32, 32), subfiletype=1)
        file.write(LABEL, metadata={"Name": "label image"})


def svs(path):
    with tifffile.TiffWriter(path) as file:
        about = "Aperio Image Library v12\n384x256|AppMag = 40|MPP = 0.2500"
        file.write(LEVELS[0], description=about, compression="jpeg", compressionargs={"level": 98}, **TILED)
        file.write(SLIDE[::8, ::8], **PLAIN)
        file.write(LEVELS[1], **TILED)
        file.write(LABEL, subfiletype=1, **PLAIN)
        file.write(LABEL[:20], subfiletype=9, **PLAIN)


def ndpi(path):
    """Each level is one JPEG, with a list of where its restart intervals begin."""
    with tifffile.TiffWriter(path) as file:
        for pixels, magnification in ((LEVELS[0], 40), (LEVELS[1], 10), (LABEL[:32, :32], -1)):
            stream = io.BytesIO()
            PIL.Image.fromarray(pixels).save(
                stream, "JPEG", quality=98, subsampling=0, restart_marker_blocks=4
            )
            content = stream.getvalue()
            first = content.index(b"\xff\xda") + 14
            ends = [
                at + 2
                for at in range(first, len(content) - 1)
                if content[at] == 255 and content[at + 1] >> 3 == 26
            ]
            tags = [(65420, 4, 1, 1), (271, 2, 0, "Hamamatsu"), (65421, 11, 1, magnification)]
            file.write(
                iter([content]),
                shape=pixels.shape,
                dtype=np.uint8,
                compression="jpeg",
                subsampling=(1, 1),
                rowsperstrip=len(pixels),
                resolution=(40000, 40000),
                resolutionunit="centimeter",
                extratags=[*tags, (65426, 4, len(ends) + 1, [first, *ends]), (65441, 4, 1, 0)],
                **PLAIN,
            )


PYRAMIDS = {
    "marked levels": (lambda path: pyramid(path, level={"subfiletype": 1}), None),
    "unmarked levels": (pyramid, None),
    "levels with shapes": (lambda path: pyramid(path, {"metadata": {}}, {"metadata": {}}), None),
    "levels below": (lambda path: pyramid(path, {"subifds": 1}, {"subfiletype": 1}), None),
    "ome": (ome_pyramid, 0.25),
    "svs": (svs, 0.25),
    "ndpi": (ndpi, 0.25),
}
FLAT = {
    "raw": lambda path: tifffile.imwrite(path, SLIDE),
    "big-endian": lambda path: tifffile.imwrite(path, SLIDE * np.uint16(257), byteorder=">"),
    "strips": lambda path: tifffile.imwrite(path, SLIDE, rowsperstrip=7, compression="lzw", predictor=True),
    "planar": lambda path: tifffile.imwrite(path, SLIDE.transpose(2, 0, 1), planarconfig="separate", **PLAIN),
    "planar tiles": lambda path: tifffile.imwrite(path, SLIDE.transpose(2, 0, 1), planarconfig=2, **TILED),
    "tiles past the edge": lambda path: tifffile.imwrite(path, SLIDE, tile=(80, 112), compression="zlib"),
    "png": lambda path: PIL.Image.fromarray(SLIDE).save(path, "PNG"),
    "jpeg": lambda path: PIL.Image.fromarray(SLIDE).save(path, "JPEG", quality=98, subsampling=0),
}


def mean_error(pixels, expected):
    assert pixels.shape == expected.shape
    return np.abs(255 * pixels - expected).mean()


@pytest.mark.parametrize("kind", PYRAMIDS)
def test_a_pyramid_is_one_frame_whose_overview_comes_from_a_level(tmp_path, kind):
    write, pixel_size = PYRAMIDS[kind]
    write(tmp_path / "a.tif")
    reader, region = FrameReader(tmp_path), Region(50, 33, 301, 200)
    (ref,) = reader.refs("a.tif")
    assert ref.pixel_size == pixel_size
    assert mean_error(reader.read(FrameRef("a.tif", region=region)), region.of(SLIDE)) < 3
    assert_allclose(reader.read(ref, 48), np.full((32, 48), 77 / 255), atol=0.005)


@pytest.mark.parametrize("kind", FLAT)
def test_a_region_and_its_overview_are_those_of_the_whole(tmp_path, monkeypatch, kind):
    FLAT[kind](tmp_path / "a.tif")
    monkeypatch.setattr(regions, "_PIECE", 64)
    reader, ref = FrameReader(tmp_path), FrameRef("a.tif", region=Region(64, 32, 999, 192))
    part, tolerance = SLIDE[32:192, 64:], 2 if kind == "jpeg" else 1e-3
    assert mean_error(reader.read(ref), part) < tolerance
    small = cv2.resize(part.astype(np.float32), (80, 40), interpolation=cv2.INTER_AREA)
    assert mean_error(reader.read(ref, 80), small) < tolerance


def test_tiles_that_were_not_scanned_look_like_the_glass_around_them(tmp_path):
    glass = np.full((16, 16), 230, np.uint8)
    tiles = iter([glass, None, glass, glass])
    tifffile.imwrite(
        tmp_path / "a.tif", tiles, shape=(32, 32), dtype=np.uint8, tile=(16, 16), compression="zlib"
    )
    assert_allclose(FrameReader(tmp_path).read(FrameRef("a.tif")), 230 / 255, atol=1e-6)


def test_a_slide_past_the_limit_is_refused_from_its_header(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", SLIDE, compression="zlib", **TILED)
    with tifffile.TiffFile(tmp_path / "a.tif", mode="r+") as file:
        for tag in ("ImageWidth", "ImageLength"):
            file.pages.first.tags[tag].overwrite(300_000)
    with pytest.raises(InputError, match=r"a\.tif.*50 gigapixels"):
        FrameReader(tmp_path).refs("a.tif")


def test_an_aperio_jpeg_2000_slide_with_full_chroma_keeps_its_colours(tmp_path):
    ycbcr = np.asarray(PIL.Image.fromarray(SLIDE).convert("YCbCr"))
    tile = imagecodecs.jpeg2k_encode(ycbcr, codecformat="j2k", mct=False)
    layout = {"shape": SLIDE.shape, "dtype": SLIDE.dtype, "tile": SLIDE.shape[:2], "compression": 33003}
    tifffile.imwrite(tmp_path / "a.svs", iter([tile]), **PLAIN | layout)
    assert mean_error(FrameReader(tmp_path).read(FrameRef("a.svs")), SLIDE) < 2
