import struct
import zlib
from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_allclose, assert_array_equal

from lvqscope.core.errors import InputError
from lvqscope.core.frames import Region
from lvqscope.io.images import FrameReader, image_size, read_image
from lvqscope.io.listing import list_images
from tests.io.reading import read_frames

RNG = np.random.default_rng(0)
GREY = RNG.integers(0, 256, (24, 40), np.uint8)
COLOUR = RNG.integers(0, 256, (24, 40, 3), np.uint8)
DEEP = RNG.integers(0, 4096, (24, 40, 3), np.uint16)
STACK = RNG.integers(0, 256, (5, 24, 40), np.uint8)
ALPHA = np.full_like(GREY, 255)


def read_pages(path):
    return (pixels for _, pixels in read_frames(path.parent, path.name))


def pillow(pixels, format, mode=None, **options):
    picture = PIL.Image.fromarray(pixels)
    return lambda path: (picture.convert(mode) if mode else picture).save(path, format, **options)


def opencv(pixels, suffix):
    return lambda path: path.write_bytes(cv2.imencode(suffix, pixels)[1])


def tiff(pixels, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def paletted(format):
    picture = PIL.Image.fromarray(255 - GREY)
    picture.putpalette(np.repeat(np.arange(255, -1, -1, dtype=np.uint8), 3).tobytes())
    return lambda path: picture.save(path, format)


def written(tmp_path, write, name="image.tif"):
    write(tmp_path / name)
    return tmp_path / name


GREY_FILES = {
    "png": pillow(GREY, "PNG"),
    "png rgb": pillow(GREY, "PNG", "RGB"),
    "png rgba": pillow(GREY, "PNG", "RGBA"),
    "png grey and alpha": pillow(GREY, "PNG", "LA"),
    "png palette": paletted("PNG"),
    "png 16 bits": opencv(GREY * np.uint16(257), ".png"),
    "pgm 16 bits": opencv(GREY * np.uint16(257), ".pgm"),
    "bmp": pillow(GREY, "BMP"),
    "bmp palette": paletted("BMP"),
    "gif": paletted("GIF"),
    "tiff lzw": pillow(GREY, "TIFF", compression="tiff_lzw"),
    "tiff grey and alpha": pillow(GREY, "TIFF", "LA"),
    "tiff palette": tiff(255 - GREY, colormap=np.tile(np.arange(255, -1, -1, dtype=np.uint16) * 257, (3, 1))),
    "tiff tiled": tiff(GREY, compression="zstd", tile=(16, 16)),
    "tiff big-endian": tiff(GREY * np.uint16(257), byteorder=">"),
    "tiff min-is-white": tiff(255 - GREY, photometric="miniswhite"),
    "tiff float": tiff(GREY / 255),
    "bigtiff": tiff(GREY, bigtiff=True),
    "imagej": tiff(GREY, imagej=True),
    "ome": tiff(GREY, ome=True),
}
COLOUR_FILES = {
    "png": pillow(COLOUR, "PNG"),
    "png rgba": pillow(COLOUR, "PNG", "RGBA"),
    "bmp": pillow(COLOUR, "BMP"),
    "tiff rgba": tiff(np.dstack([COLOUR, ALPHA]), photometric="rgb"),
    "tiff float": tiff((COLOUR / 255).astype(np.float32), photometric="rgb"),
    "tiff planar": tiff(COLOUR.transpose(2, 0, 1), photometric="rgb", planarconfig="separate", metadata=None),
    "imagej rgb": tiff(COLOUR, imagej=True),
    "imagej channels": tiff(COLOUR.transpose(2, 0, 1), imagej=True, metadata={"axes": "CYX"}),
    "ome rgb": tiff(COLOUR, ome=True, photometric="rgb"),
    "ome channels": tiff(
        COLOUR.transpose(2, 0, 1), ome=True, photometric="minisblack", metadata={"axes": "CYX"}
    ),
}
STACK_FILES = {
    "pages": pillow(STACK[0], "TIFF", save_all=True, append_images=[*map(PIL.Image.fromarray, STACK[1:])]),
    "plain": tiff(STACK, metadata=None),
    "shaped": tiff(STACK),
    "compressed": tiff(STACK, compression="zlib"),
    "imagej": tiff(STACK, imagej=True, metadata={"axes": "TYX"}),
    "imagej with one header": tiff(STACK, imagej=True, truncate=True, metadata={"axes": "TYX"}),
    "ome": tiff(STACK, ome=True, compression="lzw", metadata={"axes": "TYX"}),
    "animated png": pillow(
        STACK[0], "PNG", save_all=True, append_images=[*map(PIL.Image.fromarray, STACK[1:])]
    ),
}


@pytest.mark.parametrize("kind", GREY_FILES)
def test_a_grey_scene_is_the_same_in_every_format_and_under_any_name(tmp_path, kind):
    path = written(tmp_path, GREY_FILES[kind], "пыльца [1] 花粉.JPG")
    image = read_image(path)
    assert image.dtype == np.float32
    assert_allclose(image, GREY / 255, atol=1e-6)
    assert image_size(path) == (40, 24)


@pytest.mark.parametrize("kind", COLOUR_FILES)
def test_a_colour_scene_is_one_rgb_frame_in_every_format(tmp_path, kind):
    (image,) = read_pages(written(tmp_path, COLOUR_FILES[kind]))
    assert image.flags.c_contiguous
    assert_allclose(image, COLOUR / 255, atol=1e-6)


@pytest.mark.parametrize("kind", STACK_FILES)
def test_a_stack_gives_its_frames_in_order(tmp_path, kind):
    path = written(tmp_path, STACK_FILES[kind])
    assert_allclose(list(read_pages(path)), STACK / 255, atol=1e-6)
    assert_allclose(read_image(path, 4), STACK[3] / 255, atol=1e-6)


def test_colour_png_keeps_all_16_bits(tmp_path):
    assert_allclose(read_image(written(tmp_path, opencv(DEEP[..., ::-1], ".png"))), DEEP / 65535, rtol=1e-6)


@pytest.mark.parametrize(
    "write", [pillow(GREY > 99, "PNG"), pillow(GREY > 99, "TIFF"), tiff(GREY > 99, photometric="minisblack")]
)
def test_one_bit_images_are_zeros_and_ones(tmp_path, write):
    assert_array_equal(read_image(written(tmp_path, write)), GREY > 99)


def test_colour_in_a_single_pixel_keeps_the_image_rgb(tmp_path):
    pixels = np.dstack([GREY] * 3)
    pixels[5, 7, 2] ^= 1
    assert read_image(written(tmp_path, pillow(pixels, "PNG"))).shape == (24, 40, 3)


def test_jpeg_in_tiff_is_rgb(tmp_path):
    orange = np.full((32, 32, 3), (250, 120, 10), np.uint8)
    assert_allclose(read_image(written(tmp_path, tiff(orange, compression="jpeg"))), orange / 255, atol=0.02)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_jpeg_is_turned_as_opencv_turns_it(tmp_path, orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    path = written(tmp_path, pillow(GREY, "JPEG", exif=exif))
    expected = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    assert_allclose(read_image(path), expected / 255, atol=0.01)
    assert image_size(path) == expected.shape[::-1]


@pytest.mark.parametrize("axes", ["TCYX", "CTYX"])
def test_channels_are_colour_wherever_their_axis_is(tmp_path, axes):
    movie = RNG.integers(0, 256, (4, 3, 24, 40), np.uint8)
    stored = movie if axes == "TCYX" else movie.swapaxes(0, 1)
    path = written(tmp_path, tiff(stored, ome=True, photometric="minisblack", metadata={"axes": axes}))
    assert_allclose(list(read_pages(path)), movie.transpose(0, 2, 3, 1) / 255, atol=1e-6)


def test_two_channels_keep_their_mean(tmp_path):
    path = written(tmp_path, tiff(STACK[:2], imagej=True, metadata={"axes": "CYX"}))
    assert_allclose(read_image(path).mean(axis=2), STACK[:2].mean(axis=0) / 255, atol=1e-3)


def test_more_than_three_channels_are_refused(tmp_path):
    with pytest.raises(InputError, match="5 channels"):
        read_image(written(tmp_path, tiff(STACK, ome=True, metadata={"axes": "CYX"})))


def test_pages_of_any_size_count_but_thumbnails_do_not(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as file:
        file.write(GREY, metadata=None)
        file.write(GREY[::4, ::4], metadata=None, subfiletype=1)
        file.write(GREY[::2, ::2], metadata=None)
        file.write(GREY, metadata=None)
    assert [page.shape for page in read_pages(tmp_path / "a.tif")] == [(24, 40), (12, 20), (24, 40)]


def test_each_file_of_an_ome_set_gives_only_its_own_frames(tmp_path):
    planes = "".join(
        f'<TiffData FirstT="{t}" IFD="0" PlaneCount="1">'
        f'<UUID FileName="{t}.tif">urn:uuid:{t}</UUID></TiffData>'
        for t in range(2)
    )
    for t in range(2):
        description = (
            f'<OME UUID="urn:uuid:{t}"><Image><Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="40" '
            f'SizeY="24" SizeZ="1" SizeC="1" SizeT="2">{planes}</Pixels></Image></OME>'
        )
        tifffile.imwrite(tmp_path / f"{t}.tif", STACK[t], description=description, metadata=None)
    assert_allclose(list(read_pages(tmp_path / "1.tif")), STACK[1:2] / 255, atol=1e-6)


def test_pixels_that_are_no_number_become_the_median(tmp_path):
    path = written(tmp_path, tiff(np.array([[1, 2, np.nan, 9, np.inf]], np.float32)))
    assert_array_equal(read_image(path), [[1, 2, 2, 9, 2]])


@pytest.mark.parametrize("write", [*GREY_FILES.values(), *STACK_FILES.values(), pillow(COLOUR, "JPEG")])
def test_a_truncated_file_is_refused_by_name_unless_all_its_pixels_survive(tmp_path, write):
    path = written(tmp_path, write, "cut.tif")
    whole, content = list(read_pages(path)), path.read_bytes()
    refused = 0
    for length in range(0, len(content), len(content) // 23):
        path.write_bytes(content[:length])
        try:
            assert_array_equal(list(read_pages(path)), whole)
        except InputError as error:
            refused += "cut.tif" in str(error)
    assert refused >= 12


@pytest.mark.parametrize("side", [15000, 60000])
def test_an_oversized_png_is_refused_from_its_header(tmp_path, side):
    content = bytearray(cv2.imencode(".png", GREY)[1])
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "huge.png").write_bytes(content)
    with pytest.raises(InputError, match=r"huge\.png.*200 megapixels"):
        read_image(tmp_path / "huge.png")


def test_an_oversized_tiff_is_refused(tmp_path):
    tifffile.imwrite(tmp_path / "huge.tif", shape=(9000, 9000), dtype=np.uint8)  # a sparse file
    with pytest.raises(InputError, match=r"huge\.tif.*9000 × 9000"):
        read_image(tmp_path / "huge.tif")


@pytest.mark.parametrize("page", [0, 6])
def test_a_page_outside_the_stack_is_refused(tmp_path, page):
    with pytest.raises(InputError, match=f"no page {page}"):
        read_image(written(tmp_path, tiff(STACK)), page)


def test_real_tiffs_named_jpg_are_read_as_opencv_reads_them(real_data):
    paths = [real_data / "polen23e" / name for name in list_images(real_data / "polen23e")]
    tiffs = [path for path in paths if path.read_bytes()[:2] != b"\xff\xd8"]
    assert len(tiffs) == 92
    for path in tiffs[::10]:
        assert_allclose(read_image(path), cv2.imread(str(path))[..., ::-1] / 255, atol=0.005)


def test_a_frame_knows_its_place_on_the_files_axes_and_reads_its_region(tmp_path):
    stack = np.arange(2 * 3 * 2 * 6 * 8, dtype=np.float32).reshape(2, 3, 2, 6, 8)
    tifffile.imwrite(tmp_path / "a.tif", stack, imagej=True, metadata={"axes": "TZCYX"})
    refs = [ref for ref, _ in read_frames(tmp_path, "a.tif")]
    assert [str(ref) for ref in refs] == ["a.tif, T=1 Z=1-3", "a.tif, T=2 Z=1-3"]
    assert [(ref.page, ref.series, ref.moment) for ref in refs] == [(1, "a.tif", 0), (4, "a.tif", 1)]
    part = FrameReader(tmp_path).read(replace(refs[1], region=Region(1, 2, 4, 6)), plane=0)
    assert np.array_equal(part[..., 0], stack[1, 0, 0, 2:6, 1:4])
