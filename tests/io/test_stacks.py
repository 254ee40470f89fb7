"""What a file's pages and channels become."""

import cv2
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_allclose

from lvqscope.core.errors import InputError
from lvqscope.core.frames import FrameRef, Region
from lvqscope.core.reading import Reading
from lvqscope.io import regions
from lvqscope.io.corrections import read_corrections
from lvqscope.io.images import FrameReader, read_image
from tests.io.reading import read_frames

RNG = np.random.default_rng(0)
LAYERS = RNG.integers(0, 256, (6, 24, 40), np.uint8)
PLACES = [(40 + 60 * column, 45 + 70 * row) for row in range(2) for column in range(4)]


def field(places=PLACES, focus=None):
    """Each cell is sharp in one of the planes 0 to 3. Without a `focus`, all are."""
    image = np.full((160, 260), 200, np.float32)
    for number, place in enumerate(places):
        cell = cv2.ellipse(
            np.zeros_like(image), tuple(map(int, place)), (13, 8), 40 * number, 0, 360, 100, -1
        )
        image -= cv2.GaussianBlur(cell, (0, 0), 0.7 + (0 if focus is None else 1.5 * abs(focus - number % 4)))
    return (image + RNG.normal(0, 1, image.shape)).astype(np.uint8)


def elsewhere():
    return RNG.uniform(15, (245, 145), (8, 2))


FOCUS = np.array([field(focus=plane) for plane in range(-1, 5)])
FIELDS = np.array([field(elsewhere()) for _ in range(6)])
HEADINGS = RNG.normal(0, 2, (8, 2))
MOVIE = np.array([field(PLACES + moment * HEADINGS) for moment in range(6)])


@pytest.fixture
def frames(tmp_path):
    def frames(pixels, stacks="auto", channels=(), **options):
        tifffile.imwrite(tmp_path / "a.tif", pixels, **options)
        return dict(read_frames(tmp_path, "a.tif", Reading(stacks, channels)))

    return frames


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"metadata": None},
        {"ome": True, "metadata": {"axes": "ZYX"}},
        {"imagej": True, "metadata": {"axes": "ZYX"}},
        {"description": "ImageJ=1.54\nimages=6\nslices=6\n", "metadata": None},
    ],
)
def test_a_focus_stack_is_one_frame_that_is_sharper_than_any_plane(frames, options):
    ((ref, pixels),) = frames(FOCUS, **options).items()
    sharp = field().astype(float)
    assert ref == FrameRef("a.tif", 1, "Z=1-6")
    assert np.std(255 * pixels - sharp) < 0.4 * min(np.std(plane - sharp) for plane in FOCUS)


@pytest.mark.parametrize("pages", [FIELDS, MOVIE])
def test_other_fields_and_moving_cells_are_not_fused(frames, pages):
    assert_allclose(list(frames(pages).values()), pages / 255, atol=1e-6)
    with pytest.raises(InputError, match=r"a\.tif.*slices.*`stacks`"):
        frames(pages, imagej=True, metadata={"axes": "ZYX"})


def test_focus_series_of_several_fields_in_one_file_are_told_apart(frames, tmp_path):
    places = elsewhere()
    assert [ref.page for ref in frames([*FOCUS, FIELDS[0], *(field(places, z) for z in range(4))])] == [
        1,
        7,
        8,
    ]
    assert list(FrameReader(tmp_path).frame_pages("a.tif").values()) == [1] * 6 + [7] + [8] * 4


@pytest.mark.parametrize(
    ("stacks", "count", "series"), [("focus", 1, ""), ("time", 6, "a.tif"), ("fields", 6, "")]
)
def test_stacks_decides_only_where_the_file_does_not(frames, stacks, count, series):
    for options in ({}, {"imagej": True, "metadata": {"axes": "ZYX"}}):
        assert [ref.series for ref in frames(FOCUS, stacks, **options)] == [series] * count
    assert [ref.moment for ref in frames(MOVIE, stacks, ome=True, metadata={"axes": "TYX"})] == [*range(6)]


def test_each_position_is_a_series_of_its_own(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif", ome=True) as file:
        for part in (LAYERS[:2], LAYERS[4:]):
            file.write(part, metadata={"axes": "TYX"})
    refs = FrameReader(tmp_path).refs("a.tif")
    assert [(ref.series, ref.moment) for ref in refs] == [(f"a.tif R={r}", t) for r in (1, 2) for t in (0, 1)]


def test_numbered_files_are_a_series_in_the_order_of_their_numbers(tmp_path):
    names = ["v1_10.png", "v1_9.png", "v2_9.png", "still.png"]
    for name in names:
        cv2.imwrite(tmp_path / name, LAYERS[0])
    refs = [FrameReader(tmp_path, Reading("time")).refs(name)[0] for name in names]
    assert [(ref.series, ref.moment) for ref in refs] == [("v1_#", 10), ("v1_#", 9), ("v2_#", 9), ("", 0)]


@pytest.mark.parametrize(
    ("name", "stacks", "pages", "firsts"),
    [
        ("a_z{}_ch00.png", "auto", FOCUS, [8]),
        ("a_z{}.png", "auto", FIELDS, range(8, 14)),
        ("a_z{}.png", "fields", FOCUS, range(8, 14)),
        ("maiz{}.png", "auto", FOCUS, range(8, 14)),
        ("a{}.png", "focus", [*FOCUS, *FIELDS[:2]], [8, 14, 15]),
    ],
)
def test_numbered_files_are_fused_if_name_and_pixels_say_so(frames, tmp_path, name, stacks, pages, firsts):
    (tmp_path / "s").mkdir()
    names = ["s/" + name.format(number) for number in range(8, 8 + len(pages))]
    for file, page in zip(names, pages, strict=True):
        cv2.imwrite(tmp_path / file, page)
    reader = FrameReader(tmp_path, Reading(stacks, across_files=True))
    refs = [ref for file in names for ref in reader.refs(file)]
    assert [ref.image for ref in refs] == ["s/" + name.format(number) for number in firsts]
    (expected,) = frames(pages[0] if len(refs) == len(pages) else FOCUS).values()
    assert_allclose(reader.read(refs[0]), expected)


def channel_files(folder, name, layers, **settings):
    """`layers` has the pages of each channel. Gives the reader, and the files by channel and page."""
    files = [[name.format(c=c, z=z) for z in range(len(pages))] for c, pages in enumerate(layers)]
    for names, pages in zip(files, layers, strict=True):
        for file, page in zip(names, pages, strict=True):
            cv2.imwrite(folder / file, page)
    reader = FrameReader(folder, Reading(across_files=True, **settings))
    return reader, [ref for names in files for file in names for ref in reader.refs(file)]


STAIN = 200 - field(PLACES[:4]).clip(0, 200)  # half of the cells shine
STAINED = [MOVIE[:1], [STAIN[..., None] * np.uint8([0, 1, 0])]]
AMBIGUOUS_NAMES = ["a_CH{c}.tif", "a_c{c}.png", "xy1c{c}.png", "C{c}-a.tif"]


@pytest.mark.parametrize("name", ["a_ch0{c}.png", *AMBIGUOUS_NAMES])
def test_channel_files_of_one_field_are_one_frame(tmp_path, name):
    reader, refs = channel_files(tmp_path, name, STAINED, channels=(1, 2) if name in AMBIGUOUS_NAMES else ())
    assert refs == [FrameRef(name.format(c=0))] == [reader.frame_of(FrameRef(name.format(c=1)))]
    assert_allclose(reader.read(refs[0])[..., :2], np.dstack([MOVIE[0], STAIN]) / 255, atol=1e-6)


@pytest.mark.parametrize("name", AMBIGUOUS_NAMES)
def test_names_that_also_suit_wells_are_asked_about(tmp_path, name):
    with pytest.raises(InputError, match=r"look like the channels of one field.*`stacks: fields`"):
        channel_files(tmp_path, name, STAINED)
    assert len(channel_files(tmp_path, name, STAINED, stacks="fields")[1]) == 2


@pytest.mark.parametrize("name", ["a_ch0{c}.png", "plate_C{c}.png"])
@pytest.mark.parametrize("fixed", ["nothing", "stop", "grid"])
def test_files_of_different_fields_are_no_channels(tmp_path, name, fixed):
    rows, columns = np.indices(FIELDS.shape[1:])
    hidden = {"stop": np.hypot(rows - 80, columns - 130) > 110, "grid": columns % 60 < 4}.get(fixed, False)
    fields = np.where(hidden, np.uint8(0), FIELDS)
    reader, refs = channel_files(tmp_path, name, fields[:, None])
    assert_allclose([reader.read(ref) for ref in refs], fields / 255, atol=1e-6)


def test_corrections_on_a_second_channel_belong_to_the_frame(tmp_path):
    reader, _ = channel_files(tmp_path, "a_ch0{c}.png", STAINED)
    (file := tmp_path / "corrections.csv").write_text(
        "image,page,what,x,y,box_width,box_height,angle\na_ch01.png,1,added,40,45,,,\n"
    )
    assert read_corrections(file, reader)[["image", "x"]].values.tolist() == [["a_ch00.png", 40]]


def test_a_channel_is_chosen_among_the_files_of_a_focus_stack(frames, tmp_path):
    reader, (ref,) = channel_files(tmp_path, "a_z{z}_ch0{c}.png", [255 - FOCUS, FOCUS], channels=(2,))
    assert_allclose(reader.read(ref), *frames(FOCUS).values(), atol=1e-6)


def test_channel_files_make_one_series(tmp_path):
    _, refs = channel_files(tmp_path, "a_t{z}_ch0{c}.png", [MOVIE, MOVIE // 2], stacks="time")
    assert [ref.moment for ref in refs] == list(range(6))
    assert len({ref.series for ref in refs}) == 1


def test_numbered_stacks_stay_apart(tmp_path):
    for name in ("a1.tif", "a2.tif"):
        tifffile.imwrite(tmp_path / name, FOCUS)
    assert [str(ref) for ref in FrameReader(tmp_path, Reading("focus", (), True)).refs("a2.tif")] == [
        "a2.tif, Z=1-6"
    ]


def test_regions_and_planes_of_a_stack_match_the_whole(frames, tmp_path, monkeypatch):
    (whole,) = frames(FOCUS).values()
    monkeypatch.setattr(regions, "_PIECE", 50)
    reader, region = FrameReader(tmp_path), Region(35, 30, 170, 120)
    assert_allclose(reader.read(FrameRef("a.tif", 4, region=region)), region.of(whole), atol=1e-4)
    assert_allclose(reader.read(FrameRef("a.tif"), plane=2), FOCUS[2] / 255, atol=1e-6)


@pytest.mark.parametrize(
    ("pixels", "options"),
    [
        (
            LAYERS[:5].transpose(1, 2, 0),
            {"photometric": "rgb", "planarconfig": "contig", "extrasamples": [0, 0]},
        ),
        (LAYERS[:4].transpose(1, 2, 0), {"photometric": "rgb"}),
        (LAYERS[:4], {"imagej": True, "metadata": {"axes": "CYX"}}),
        (LAYERS, {"ome": True, "metadata": {"axes": "CYX"}}),
        (LAYERS, {"metadata": {"axes": "CYX"}}),
    ],
)
def test_no_channel_is_dropped_unasked(frames, pixels, options):
    with pytest.raises(InputError, match=r"a\.tif.*[456] channels.*`channels"):
        frames(pixels, **options)
    assert_allclose(list(frames(pixels, channels=(4,), **options).values()), LAYERS[3:4] / 255, atol=1e-6)


def test_channels_are_chosen_by_name_and_in_order(frames):
    options = {"ome": True, "metadata": {"axes": "CYX", "Channel": {"Name": [*"abcd", "DAPI", "f"]}}}
    (pixels,) = frames(LAYERS, channels=("dapi", 1, "c"), **options).values()
    assert_allclose(pixels, np.dstack(LAYERS[[4, 0, 2]]) / 255, atol=1e-6)
    with pytest.raises(InputError, match=r"asks for GFP.*5 \(DAPI\)"):
        frames(LAYERS, channels=("GFP",), **options)


def test_three_layers_without_axes_are_what_the_settings_say(frames):
    planar = {"photometric": "rgb", "planarconfig": "separate"}  # as tifffile stores them unasked
    with pytest.raises(InputError, match=r"`channels.*`stacks`"):
        frames(LAYERS[:3], **planar)
    assert_allclose(list(frames(LAYERS[:3], "fields", **planar).values()), LAYERS[:3] / 255, atol=1e-6)
    (colour,) = frames(LAYERS[:3], channels=(1, 2, 3), **planar).values()
    assert_allclose(colour, np.dstack(LAYERS[:3]) / 255, atol=1e-6)


def test_of_two_unnamed_axes_the_second_may_be_channels(frames):
    with pytest.raises(InputError, match="2 layers"):
        frames(LAYERS.reshape(3, 2, 24, 40))
    read = frames(LAYERS.reshape(3, 2, 24, 40), "time", (2,))
    assert_allclose(list(read.values()), LAYERS[1::2] / 255, atol=1e-6)


def ome_xml(files, root=""):
    planes = "".join(
        f'<TiffData FirstC="{channel}" IFD="{files[:channel].count(name)}" PlaneCount="1">'
        f'<UUID FileName="{name}">urn:uuid:{name}</UUID></TiffData>'
        for channel, name in enumerate(files)
    )
    return (
        f'<OME{root}><Image><Pixels DimensionOrder="XYCZT" Type="uint8" SizeX="40" SizeY="24" SizeZ="1" '
        f'SizeC="2" SizeT="1">{planes}</Pixels></Image></OME>'
    )


@pytest.mark.parametrize(
    "description",
    [
        ome_xml(["old.tif"] * 2),
        ome_xml(["old.tif"] * 2, ' UUID="urn:uuid:other"'),
        '<OME UUID="urn:uuid:old.tif"><BinaryOnly MetadataFile="set.companion.ome"/></OME>',
    ],
)
def test_a_renamed_ome_file_keeps_its_channels(frames, tmp_path, description):
    (tmp_path / "set.companion.ome").write_text(ome_xml(["old.tif"] * 2))
    (pixels,) = frames(LAYERS[:2], description=description, metadata=None).values()
    assert_allclose(pixels[..., :2], np.dstack(LAYERS[:2]) / 255, atol=1e-6)


@pytest.mark.parametrize("files", [["a.tif", "b.tif"], ["b.tif", "a.tif"]])
def test_channels_in_separate_ome_files_do_not_become_frames(frames, files):
    with pytest.raises(InputError, match="other files hold some of its channels"):
        frames(LAYERS[0], description=ome_xml(files), metadata=None)


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"ome": True, "metadata": {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.25}}, 0.25),
        ({"ome": True, "metadata": {"PhysicalSizeX": 250, "PhysicalSizeXUnit": "nm"}}, 0.25),
        ({"ome": True, "metadata": {"PhysicalSizeX": 0.25, "PhysicalSizeY": 0.5}}, None),
        ({"ome": True, "metadata": {"PhysicalSizeX": 25400 / 300}}, None),
        ({"imagej": True, "resolution": (4, 4), "metadata": {"unit": "micron"}}, 0.25),
        ({"imagej": True, "resolution": (4, 4), "metadata": {"unit": r"\u00B5m"}}, 0.25),
        ({"imagej": True, "resolution": (4000, 4000), "metadata": {"unit": "mm"}}, 0.25),
        ({"imagej": True, "resolution": (2400, 2400), "metadata": {"unit": "inch"}}, None),
        ({"imagej": True}, None),
        ({"resolution": (2400, 2400), "resolutionunit": "centimeter"}, None),
    ],
)
def test_the_pixel_size_is_a_calibration_and_never_a_printers(frames, options, size):
    assert [ref.pixel_size for ref in frames(LAYERS[0], **options)] == [size]


def test_too_many_planes_are_refused(frames):
    with pytest.raises(InputError, match="up to 300 planes"):
        frames(np.zeros((301, 8, 8), np.uint8), "focus")
    with pytest.raises(InputError, match="50,000"):
        frames(LAYERS[0], description=ome_xml([]).replace('SizeC="2"', 'SizeC="999999999"'), metadata=None)


def test_a_real_stack_is_recognised_without_its_axes(real_data, tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", tifffile.imread(real_data / "forms/focus.tif"), metadata=None)
    assert_allclose(read_image(tmp_path / "a.tif"), read_image(real_data / "forms/focus.tif"))
