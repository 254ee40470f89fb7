import pytest

from lvqscope.io.copies import originals
from lvqscope.io.folders import crop_class, pooling_notes, sample_of

UUID = "0a1b2c3d-1111-2222-3333-444455556666"


@pytest.mark.parametrize(
    "copies",
    [
        ["train/images/f1_png.rf.a1.jpg", "valid/images/f1_png.rf.b2.jpg", "test/f1_png_jpg.rf.c3.rf.d.jpg"],
        ["oak/f1.png", f"oak/output/oak_original_f1.png_{UUID}.png"],
        ["s/f1.tif", "s/f1_flip.png", "s/f1_rot90_hflip.png", "s/aug_3_f1.png", "s/augmented/f1_aug2.png"],
    ],
)
def test_copies_share_their_field_and_no_other_image_does(copies):
    others = [
        "t/f1.png",
        "s/f2.png",
        "s/f1_2.png",
        "train/images/f10_png.rf.a1.jpg",
        "p_aug_1.png",
        "p_aug_2.png",
    ]
    fields = originals([*copies, *others])
    assert (list(fields), len(set(fields.values()))) == (copies, 1)


@pytest.mark.parametrize(
    ("image", "sample"),
    [
        ("train/images/1.png", ""),
        ("images/val/1.png", ""),
        ("val2017/1.png", ""),
        ("test/1_png.rf.a1.jpg", ""),
        ("images/train/boar 7/1.png", "boar 7"),
        ("boar 7/valid/images/1.png", "boar 7"),
        ("test/1.png", "test"),
    ],
)
def test_the_folders_of_a_training_set_are_no_samples(image, sample):
    assert sample_of(image, "frames", False) == sample


def test_nor_are_they_classes_or_said_to_be_pooled():
    assert crop_class("train/oak/1_png.rf.a1.jpg", True) == "oak"
    assert pooling_notes(["train/images/1.png", "valid/images/2.png"], "frames", False, {}) == []
