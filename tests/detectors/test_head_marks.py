import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.detection import Mark
from lvqscope.core.pixels import rescale
from lvqscope.detectors.heads.rules import HeadRules
from tests.detectors.fitting import fitted
from tests.detectors.scenes import HEADS, Cell, draw, turn_between

FRAME = draw(HEADS)


@pytest.fixture(scope="module")
def rules():
    return fitted(HeadRules, [FRAME], 36)


def assert_outlines(head, cell, within=1.5):
    assert head.accepted
    measures = (head.x, head.y, head.length, head.width)
    assert measures == pytest.approx((cell.x, cell.y, cell.length, cell.width), abs=within)
    assert turn_between(head.angle, cell.angle) < 3 * within


@pytest.mark.parametrize(
    "box", [None, (36, 36), (70, 70), (12, 12)], ids=["point", "fixed", "loose", "small"]
)
@pytest.mark.parametrize("zoom", [1, 3])
def test_a_mark_off_the_centre_gives_the_whole_head(rules, box, zoom):
    marks = [
        Mark(zoom * (cell.x + 4), zoom * (cell.y - 3), box and (zoom * box[0], zoom * box[1]))
        for cell in HEADS
    ]
    for head, cell in zip(
        rules.at_length(36 * zoom).outline_at(rescale(FRAME, zoom), marks), HEADS, strict=True
    ):
        x, y = zoom * (np.array([cell.x, cell.y]) + 0.5) - 0.5
        assert_outlines(head, Cell(x, y, cell.angle, zoom * cell.length, zoom * cell.width), 1.5 * zoom)


@pytest.mark.parametrize(
    "cell",
    [Cell(200, 200, 30, density=0.04, tail=0.02), Cell(200, 200, 30, 80, 46)],
    ids=["faint", "giant"],
)
def test_a_head_that_the_rules_pass_over_is_outlined_in_its_box(rules, cell):
    (head,) = rules.outline_at(draw([*HEADS, cell]), [Mark(200, 200, (0.9 * cell.length, 0.7 * cell.length))])
    assert_outlines(head, cell, 2)


def test_a_head_of_the_other_polarity_is_outlined(rules):
    (head,) = rules.outline_at(1.6 - draw([Cell(200, 150, 40, density=0.2)]), [Mark(202, 150)])
    assert (head.x, head.y, head.length, head.width) == pytest.approx((200, 150, 36, 20), abs=1.5)


def test_a_faint_head_is_not_lost_to_an_unmarked_neighbour(rules):
    faint = Cell(200, 150, density=0.1, tail=0.05)
    (head,) = rules.outline_at(draw([faint, Cell(200, 172)]), [Mark(200, 150)])
    assert (head.x, head.y) == pytest.approx((200, 150), abs=3)


def test_heads_that_merge_without_a_notch_are_shared_out(rules):
    cells = [Cell(200, 136 + 14 * row) for row in range(3)]
    found = rules.outline_at(draw(cells), [Mark(cell.x, cell.y) for cell in cells])
    for head, cell in zip(found, cells, strict=True):
        assert (head.x, head.y, head.width) == pytest.approx((cell.x, cell.y, 18), abs=3)


def test_a_traced_mark_keeps_its_outline_and_gets_a_front(rules):
    corners = np.array([(180, 142), (220, 142), (220, 158), (180, 158)], np.float32)
    cell = Cell(200, 150, 180)
    (head,) = rules.outline_at(draw([cell]), [Mark(200, 150, outline=corners)])
    assert_outlines(head, replace(cell, length=40, width=16), 0.1)


@given(st.lists(st.tuples(st.integers(170, 230), st.integers(30, 80)), min_size=1, max_size=6), st.booleans())
def test_any_marks_get_outlines_of_their_own_nearby(rules, places, repeat):
    places += places[:1] * 2 * repeat
    found = rules.outline_at(FRAME, [Mark(x, y) for x, y in places])
    for head, (x, y) in zip(found, places, strict=True):
        assert np.hypot(head.x - x, head.y - y) < 0.45 * 36
        assert cv2.contourArea(head.outline) > 10
    for first, second in itertools.combinations(found, 2):
        assert np.hypot(first.x - second.x, first.y - second.y) > 0.5


def test_a_mark_on_nothing_gets_a_shape_of_about_a_heads_size(rules):
    (head,) = rules.outline_at(np.full((200, 200), 0.5, np.float32), [Mark(100, 90)])
    assert (head.x, head.y, head.length) == pytest.approx((100, 90, 27), abs=0.5)
