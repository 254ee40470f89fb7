"""ND2, CZI and LIF."""

import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pylibCZIrw.czi import create_czi

from lvqscope.core.errors import InputError
from lvqscope.core.reading import Reading
from lvqscope.io import formats
from lvqscope.io.images import FrameReader
from lvqscope.io.listing import list_images
from tests.io.reading import read_frames

MOVIE = np.random.default_rng(0).integers(0, 256, (3, 2, 24, 40), np.uint8)  # time, channel, rows, columns


def czi(path):
    with create_czi(str(path)) as file:
        for time, channel in np.ndindex(3, 2):
            for left in (0, 20):  # a mosaic that does not start at the stage's origin
                tile = MOVIE[time, channel, :, left : left + 20, None].copy()
                file.write(tile, (left - 500, 70), {"T": time, "C": channel})
        file.write_metadata(channel_names={0: "DAPI", 1: "FITC"}, scale_x=0.25e-6, scale_y=0.25e-6)


def lif(path, names=("Series001",)):
    channels = "".join(
        f'<ChannelDescription DataType="0" ChannelTag="0" Resolution="8" NameOfMeasuredQuantity="" Min="0" '
        f'Max="255" Unit="" LUTName="Gray" IsLUTInverted="0" BytesInc="{offset}" BitInc="0"/>'
        for offset in (0, 960)
    )
    axes = "".join(
        f'<DimensionDescription DimID="{axis}" NumberOfElements="{size}" Origin="0" '
        f'Length="{(size - 1) * 0.25e-6}" Unit="m" BytesInc="{step}" BitInc="0"/>'
        for axis, size, step in ((1, 40, 1), (2, 24, 40), (4, 3, 1920))
    )
    images = "".join(
        f'<Element Name="{name}"><Data><Image><ImageDescription><Channels>{channels}</Channels>'
        f"<Dimensions>{axes}</Dimensions></ImageDescription></Image></Data>"
        f'<Memory Size="{MOVIE.size}" MemoryBlockID="M"/></Element>'
        for name in names
    )
    xml = (
        '<LMSDataContainerHeader Version="2"><Element Name="project">'
        f"<Children>{images}</Children></Element></LMSDataContainerHeader>"
    )
    header = struct.pack("<IIBI", 0x70, 2 * len(xml) + 5, 0x2A, len(xml)) + xml.encode("utf-16-le")
    block = struct.pack("<IIBQBI", 0x70, 16, 0x2A, MOVIE.size, 0x2A, 1) + "M".encode("utf-16-le")
    path.write_bytes(header + block + MOVIE.tobytes())


@pytest.mark.parametrize(("write", "channel"), [(czi, "fitc"), (lif, 2)])
def test_axes_channels_and_pixel_size_are_the_files(tmp_path, write, channel):
    write(tmp_path / "a")
    frames = dict(read_frames(tmp_path, "a", Reading(channels=(channel,))))
    assert [(ref.series, ref.moment, ref.pixel_size) for ref in frames] == [("a", t, 0.25) for t in range(3)]
    assert_allclose(list(frames.values()), MOVIE[:, 1] / 255, atol=1e-6)


def test_each_scene_of_a_czi_file_is_a_frame_with_red_first(tmp_path):
    with create_czi(str(tmp_path / "a.czi")) as file:
        for scene in range(2):
            file.write(np.dstack(MOVIE[::-1, scene]), (1000 * scene, 0), scene=scene)
    scenes = [pixels for _, pixels in read_frames(tmp_path, "a.czi")]
    assert_allclose(scenes, MOVIE.transpose(1, 2, 3, 0) / 255, atol=1e-6)


def test_the_tiles_of_a_stitched_lif_image_are_not_counted_too(tmp_path):
    lif(tmp_path / "a.lif", ["Region1", "Region1_Merged", "Region2"])
    assert len(FrameReader(tmp_path).refs("a.lif")) == 2 * len(MOVIE)


@pytest.mark.parametrize("write", [czi, lif])
@pytest.mark.parametrize("share", [0.01, 0.3, 0.6])
def test_a_file_that_is_cut_short_is_refused(tmp_path, write, share):
    write(path := tmp_path / "cut")
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match="cut: cannot read"):
        list(read_frames(tmp_path, "cut"))


def test_without_its_reader_a_czi_file_says_what_to_install(tmp_path, monkeypatch):
    czi(tmp_path / "a.czi")
    monkeypatch.setattr(formats, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"a\.czi.*pip install pylibCZIrw"):
        FrameReader(tmp_path).refs("a.czi")


def test_an_original_is_listed_unless_its_export_lies_beside_it(tmp_path):
    for name in ("a.nd2", "a.ome.tif", "b.CZI", "c.mp4"):
        (tmp_path / name).touch()
    assert list_images(tmp_path) == ["a.ome.tif", "b.CZI", "c.mp4"]


def test_a_real_nd2_file(real_data, tmp_path):
    ((ref, pixels),) = read_frames(real_data / "forms", "nikon.nd2", Reading(channels=("DAPI w pE300",)))
    assert (pixels.shape, ref.pixel_size) == ((1002, 1004), pytest.approx(0.0888889))
    (tmp_path / "cut.nd2").write_bytes((real_data / "forms/nikon.nd2").read_bytes()[:1_500_000])
    with pytest.raises(InputError, match=r"cut\.nd2"):
        list(read_frames(tmp_path, "cut.nd2"))
