"""Masks as other tools save them, from the config to the label image that the detector gets."""

from pathlib import Path

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
import tifffile
from numpy.testing import assert_array_equal
from scipy.ndimage import gaussian_filter
from skimage.measure import label

from lvqscope.core.errors import InputError
from lvqscope.io import masks
from lvqscope.io.frames import FrameFolder
from lvqscope.io.mask_names import pair_masks, without_tool_outputs
from lvqscope.planning.config import parse_config
from lvqscope.planning.digests import Digests
from lvqscope.planning.plan import plan_dataset

ROWS, COLUMNS = np.mgrid[:48, :64]


def discs(centres, radius):
    numbered = [(np.hypot(COLUMNS - x, ROWS - y) < radius) * n for n, (x, y) in enumerate(centres, 1)]
    return np.max(numbered, axis=0).astype(np.uint8)


FEW = discs([(9, 8), (30, 10), (12, 26)], 5)
CROWDED = discs([(x, y) for x in range(8, 64, 16) for y in range(8, 48, 16)], 7.5)
TAILS = (np.roll(FEW, 4, axis=1) > 0) & (FEW == 0)


@pytest.fixture(autouse=True)
def in_a_lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(name, pixels, mode=None, **options):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if name.endswith(".tif"):
        tifffile.imwrite(name, pixels, **options)
    else:
        picture = PIL.Image.fromarray(pixels.astype(np.uint8) if pixels.dtype == np.int64 else pixels)
        (picture.convert(mode) if mode else picture).save(name, **options)


def frames_of(**objects):
    for name, mask in objects.items():
        save(f"frames/{name}.png", np.where(mask, 60, 200))


def read(**settings):
    entry = {"preset": "pollen", "frames": "frames", "masks": "masks", **settings}
    dataset = parse_config({"datasets": {"d": entry}}).datasets["d"]
    plan = plan_dataset(dataset, Digests())
    folder = FrameFolder(dataset.path, dataset.masks, plan.masks, dataset.reading)
    return [frame for image in plan.images for _, frame in folder.frames(image)]


def assert_objects(frames, *expected):
    assert_array_equal([label(frame.mask) for frame in frames], [label(mask) for mask in expected])


COLOURS = np.array([(0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 0, 9)], np.uint8)
SAVED_AS = {
    "16 bits": ("a.png", FEW * np.uint16(300), {}),
    "palette": ("a_label.png", FEW, {"mode": "P"}),
    "one bit": ("a_mask.png", FEW > 0, {}),
    "float": ("a.tif", FEW.astype(np.float32), {}),
    "the largest number": ("a.tif", (FEW > 0) * np.uint32(2**32 - 1), {}),
    "inverted display": ("a.tif", FEW, {"photometric": "miniswhite"}),
    "black on white": ("a.png", np.where(FEW, 0, 255), {}),
    "black on white in colour": ("a.png", np.where(FEW, 0, 255), {"mode": "RGB"}),
    "colours": ("a.png", COLOURS[FEW], {}),
    "colours on white": ("a.png", 255 - COLOURS[FEW], {}),
    "numbered from 1": ("a_Multicut Segmentation.png", FEW + 1, {}),
    "ilastik, background first": ("a_Simple Segmentation.png", np.where(FEW, 2, 1), {}),
    "ilastik, renormalised": ("a_Simple Segmentation Stage 2.png", np.where(FEW, 0, 255), {}),
    "with the frame's extension": ("a.png_mask.png", FEW, {}),
}


@pytest.mark.parametrize("kind", SAVED_AS)
def test_every_way_of_saving_a_mask_gives_the_same_objects(kind):
    name, pixels, options = SAVED_AS[kind]
    frames_of(a=FEW)
    save(f"masks/{name}", pixels, **options)
    assert_objects(read(), FEW)


@pytest.mark.parametrize(("inside", "outside"), [(1, 2), (2, 1), (0, 255), (255, 0)])
@pytest.mark.parametrize("objects", [{"a": CROWDED}, {"a": FEW, "b": CROWDED, "c": 0 * FEW}])
def test_the_background_is_what_surrounds_however_little_it_covers(objects, inside, outside):
    assert (CROWDED > 0).mean() > 0.6
    frames_of(**objects)
    for name, mask in objects.items():
        save(f"masks/{name}.png", np.where(mask, inside, outside))
    assert_objects(read(), *objects.values())


def test_each_kind_of_export_has_its_own_background():
    frames_of(a=FEW, b=FEW)
    save("masks/a_Object Predictions.png", FEW)
    save("masks/b_Simple Segmentation.png", np.where(FEW, 1, 2))
    assert_objects(read(), FEW, FEW)


@pytest.mark.parametrize(("name", "outside"), [("a_Simple Segmentation", 3), ("a", 3), ("a_mask", 0)])
def test_heads_and_tails_need_the_value_of_the_heads(name, outside):
    frames_of(a=FEW)
    save(f"masks/{name}.png", np.select([FEW > 0, TAILS], [1, 2], outside))
    with pytest.raises(InputError, match=r"several classes.*1 \(6.7%\).*mask_values"):
        read()
    assert_objects(read(mask_values=[1]), FEW)


def test_classes_that_lie_apart_on_zero_are_all_objects():
    frames_of(a=CROWDED)
    save("masks/a.png", np.where(CROWDED, CROWDED % 2 + 1, 0))
    assert_objects(read(), CROWDED)


SOFT = gaussian_filter((FEW > 0) * 255.0, 1)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.tif": SOFT / 255}, "a.tif: a mask holds whole numbers"),
        ({"a.png": SOFT.astype(np.uint8)}, "a.png.*probability map"),
        ({"a.tif": (SOFT * 257).astype(np.uint16)}, "a.tif.*probability map"),
        ({"a.png": np.dstack([SOFT, 255 - SOFT, 0 * SOFT]).astype(np.uint8)}, "a.png.*probability map"),
        ({"a_Probabilities.png": FEW}, "no mask for a.png. a_Probabilities.png shows probabilities"),
        ({"b_cp_masks.png": FEW}, "no mask for a.png. Cellpose saves no PNG"),
        ({"a.jpg": FEW}, "JPEG"),
        ({"a.png": FEW.T}, "48×64 pixels, but its frame has 64×48. Export it with the axes"),
        ({"a.tif": np.array([FEW, FEW])}, "2 pages, but its image has 1"),
        ({"a.png": np.where(COLUMNS < 32, 1, 2)}, "not clear which value is the background.*mask_values"),
        ({"a_cp_masks.png": FEW, "a_Object Identities.png": FEW}, "several masks"),
    ],
)
def test_what_is_no_mask_or_in_doubt_is_refused(files, message):
    frames_of(a=FEW)
    for name, pixels in files.items():
        save(f"masks/{name}", pixels)
    with pytest.raises(InputError, match=message):
        read()


def test_a_mask_with_another_background_than_the_rest_is_refused():
    frames_of(a=FEW, b=FEW, c=FEW)
    for name, inside in zip("abc", (255, 255, 0), strict=True):
        save(f"masks/{name}.png", np.where(FEW, inside, 255 - inside))
    with pytest.raises(InputError, match=r"c\.png: its background seems to be 255"):
        read()


def test_small_objects_that_all_touch_are_no_probability_map():
    tiles = (ROWS // 4 * 16 + (COLUMNS + ROWS % 4) // 4 + 1).astype(np.uint8)
    frames_of(a=FEW)
    save("masks/a_cp_masks.png", tiles)
    assert_objects(read(), tiles)


def test_a_mask_with_too_many_objects_is_refused(monkeypatch):
    monkeypatch.setattr(masks, "MAX_OBJECTS", 11)
    frames_of(a=CROWDED)
    save("masks/a.png", CROWDED)
    with pytest.raises(InputError, match="up to 11 objects"):
        read()


@pytest.mark.parametrize("tag", range(2, 9))
@pytest.mark.parametrize(("name", "turned"), [("a_cp_masks", False), ("a", False), ("a", True)])
def test_a_mask_lies_on_its_objects_whatever_the_orientation_tag(name, turned, tag):
    exif = PIL.Image.Exif()
    exif[274] = tag
    save("frames/a.jpg", np.where(FEW, 60, 200), exif=exif, quality=95)
    shown = np.asarray(PIL.ImageOps.exif_transpose(PIL.Image.open("frames/a.jpg"))) < 130
    save(f"masks/{name}.png", shown if turned else FEW)
    (frame,) = read()
    assert_array_equal(frame.mask > 0, frame.pixels < 0.5)


def test_masks_may_lie_beside_their_frames_and_by_products():
    frames_of(a=FEW, b=CROWDED)
    for name, mask in {"a": FEW, "b": CROWDED}.items():
        for suffix in ("_cp_masks.png", "_cp_masks.tif", "_outlines_cp_masks.png", "_flows.tif"):
            save(f"frames/{name}{suffix}", mask if suffix.startswith("_cp") else SOFT.astype(np.uint8))
    assert_objects(read(masks="frames"), FEW, CROWDED)


@pytest.mark.parametrize("count", [2, 3, 4, 5])
def test_a_stack_of_masks_is_read_page_by_page_however_tifffile_stores_it(count):
    pages = np.array([np.roll(FEW, 4 * page, axis=1) for page in range(count)])
    save("frames/a.tif", 200 - 50 * pages, imagej=True, metadata={"axes": "TYX"})
    as_colours = {"photometric": "rgb", "planarconfig": "separate"} if count in (3, 4) else {}
    save("masks/a_cp_masks.tif", pages.astype(np.uint16), **as_colours)
    assert_objects(read(), *pages)


def test_a_focus_stack_has_each_object_once_as_large_as_any_plane_shows_it():
    small = discs([(12, 26), (30, 10), (9, 8)], 3)
    planes = np.array([small, FEW * (FEW < 3), FEW * (FEW == 3), small, 0 * FEW])
    save("frames/a.tif", 200 - 50 * planes, photometric="minisblack")
    for mask in (planes, FEW):
        save("masks/a_cp_masks.tif", mask, photometric="minisblack")
        assert_objects(read(stacks="focus"), FEW)


def test_slices_that_keep_their_focus_keep_their_masks_as_a_series():
    save("frames/a.tif", np.array([200 - 50 * FEW] * 3), imagej=True, metadata={"axes": "ZYX"})
    save("masks/a_cp_masks.tif", np.array([FEW] * 3), photometric="minisblack")
    assert_objects(read(), FEW, FEW, FEW)
    assert_objects(read(stacks="focus"), FEW)


def test_a_mask_past_the_limit_is_not_decoded():
    frames_of(a=FEW)
    Path("masks").mkdir()
    tifffile.imwrite("masks/a.tif", shape=(10_000, 10_000), dtype=np.uint8)  # a sparse file
    with pytest.raises(InputError, match=r"a\.tif: a mask can have up to \d+ megapixels"):
        read()


def test_what_a_tool_made_of_a_frame_is_no_frame():
    frames = ["a.ome.tif", "face_mask.png", "images/b.jpg", "masks/c.png", "s/d.png", "s/d_2.png"]
    made = ["a_Probabilities Stage 2.tiff", "masks/b.png", "s/masks/d_cp_masks.png", "s/d.png_mask.png"]
    assert without_tool_outputs(frames + made) == frames


def touch(*names):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).touch()


def test_masks_are_paired_by_path_or_by_name():
    pairs = {
        "a/1.jpg": "a/masks/1_cp_masks.png",
        "b/1.jpg": "b/1.tif",
        "b/2.jpg": "2_Object Identities.tiff",
        "b/3_seg.jpg": "3_seg.png",
    }
    touch(*(f"masks/{name}" for name in [*pairs.values(), "2_Simple Segmentation.png", "2_Labels.png"]))
    assert pair_masks(list(pairs), Path("frames"), Path("masks")) == pairs


@pytest.mark.parametrize(
    ("images", "message"), [(["2.png"], "no mask for 2.png"), (["a/1.png", "b/1.png"], "or of")]
)
def test_a_missing_or_shared_mask_is_an_error(images, message):
    touch("masks/1.png")
    with pytest.raises(InputError, match=message):
        pair_masks(images, Path("frames"), Path("masks"))
