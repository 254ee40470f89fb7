from dataclasses import replace

import numpy as np
import pytest

from lvqscope.core.frames import Frame
from lvqscope.detectors import rejection
from lvqscope.detectors.heads.rules import HeadRules
from lvqscope.detectors.interface import Examples
from lvqscope.detectors.masks import MaskReader
from tests.detectors.scenes import HEADS, SIZE, Cell, absorbed, centres, draw, nearest, turn_between

READER = MaskReader.around(HeadRules(36, "dark"))


def mask_of(cells, values):
    mask = np.zeros(SIZE, np.int32)
    for cell, value in zip(cells, values, strict=True):
        mask[absorbed(replace(cell, density=1, tail=0)) > 0.5] = value
    return mask


@pytest.mark.parametrize("values", [[1] * 5, [7, 2, 2_000_000_000, 4, 2]], ids=["binary", "labelled"])
def test_each_piece_of_a_mask_is_an_object_that_points_away_from_its_tail(values):
    found = READER.detect(Frame(draw(HEADS), mask_of(HEADS, values)))
    assert centres(found) == pytest.approx(centres(HEADS), abs=0.2)
    for cell in HEADS:
        head = nearest(found, cell)
        assert head.accepted
        assert (head.length, head.width) == pytest.approx((36, 20), abs=1)
        assert turn_between(head.angle, cell.angle) < 2


def test_touching_labels_stay_apart():
    pair = [Cell(200, 140), Cell(203, 159)]
    found = READER.detect(Frame(draw(pair), mask_of(pair, [1, 2])))
    assert centres(found) == pytest.approx(centres(pair), abs=0.5)


def test_stray_pixels_and_cut_objects_are_rejected():
    cut = [Cell(200, 297, 270)]
    mask = mask_of(cut, [1])
    mask[100, 100] = 1
    found = READER.detect(Frame(draw(cut), mask))
    assert [piece.reason for piece in found] == [rejection.TOO_SMALL, rejection.AT_BORDER]


def test_an_empty_mask_gives_no_objects():
    assert READER.detect(Frame(draw(HEADS), mask_of([], []))) == []


@pytest.mark.parametrize("polarity", ["dark", "bright"])
def test_the_survey_reads_length_and_polarity_off_the_masks(polarity):
    image = draw(HEADS) if polarity == "dark" else 1 - draw(HEADS)
    mask = mask_of(HEADS, range(1, 6))
    mask[150, 10:200:10] = 9
    frames = [Frame(image, mask), Frame(draw([]), mask_of([], []))]
    reader = MaskReader.fit(Examples(lambda: iter(frames), HeadRules))
    assert (reader.object_length, reader.polarity) == (pytest.approx(36, abs=1), polarity)
