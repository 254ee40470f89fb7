import numpy as np
import PIL.Image
import pytest
import tifffile
from numpy.testing import assert_array_equal

from lvqscope.core.errors import InputError
from lvqscope.io.masks import read_masks

RNG = np.random.default_rng(0)
GREY = RNG.integers(0, 256, (24, 40), np.uint8)


def pillow(pixels, format, mode=None):
    picture = PIL.Image.fromarray(pixels)
    return lambda path: (picture.convert(mode) if mode else picture).save(path, format)


def tiff(pixels, **options):
    return lambda path: tifffile.imwrite(path, pixels, **options)


def written(tmp_path, write):
    write(tmp_path / "mask.tif")
    return tmp_path / "mask.tif"


def read_mask(path):
    (mask,) = read_masks(path)
    return mask


LABELS = np.array([[0, 0, 0, 1, 0], [0, 200, 0, 0, 7]], np.uint8)


@pytest.mark.parametrize(
    "write",
    [
        pillow(LABELS, "PNG"),
        pillow(LABELS, "PNG", "P"),
        pillow(LABELS.astype(np.uint16), "PNG"),
        tiff(LABELS.astype(np.float32)),
        tiff(LABELS, photometric="miniswhite"),
        tiff(LABELS, colormap=RNG.integers(0, 65536, (3, 256), np.uint16)),
    ],
)
def test_a_mask_keeps_its_numbers_however_it_is_displayed(tmp_path, write):
    mask = read_mask(written(tmp_path, write))
    assert mask.dtype == np.int32
    assert_array_equal(mask, LABELS)


def test_a_stack_of_masks_is_read_in_order(tmp_path):
    masks = [LABELS, LABELS[::-1]]
    assert_array_equal(list(read_masks(written(tmp_path, tiff(np.array(masks))))), masks)


def test_each_colour_of_a_mask_is_one_label(tmp_path):
    colours = np.array([[(0, 0, 0), (255, 0, 0), (0, 255, 0), (255, 0, 0)]], np.uint8)
    assert_array_equal(read_mask(written(tmp_path, pillow(colours, "PNG"))), [[0, 1, 2, 1]])


def test_without_zeros_the_most_common_value_is_background(tmp_path):
    ilastik = np.where(LABELS, 1, 2).astype(np.uint8)
    assert_array_equal(read_mask(written(tmp_path, tiff(ilastik))), LABELS > 0)


@pytest.mark.parametrize(
    ("write", "cause"), [(tiff(GREY / 255), "probabilities"), (pillow(GREY, "JPEG"), "JPEG")]
)
def test_what_cannot_be_a_mask_is_refused(tmp_path, write, cause):
    with pytest.raises(InputError, match=cause):
        read_mask(written(tmp_path, write))
