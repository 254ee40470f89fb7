import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.detection import Mark
from lvqscope.detectors import rejection
from lvqscope.detectors.grains.rules import GrainRules
from tests.detectors.scenes import Cell, centres, disc, draw, turn_between

RULES = GrainRules(40, "dark", strength=0.5)


@pytest.mark.parametrize(
    "grain",
    [
        disc(200, 150, 18),
        disc(200, 150, 100),
        disc(200, 150, 52, density=0.04),
        Cell(200, 150, 30, 70, 40, tail=0),
    ],
    ids=["small", "large", "faint", "oval"],
)
@pytest.mark.parametrize("boxed", [False, True], ids=["point", "loose box"])
def test_the_outline_is_the_grains_own_and_not_the_marks(grain, boxed):
    side = 0.55 * (grain.length + grain.width)
    (found,) = RULES.outline_at(draw([grain]), [Mark(202, 149, (side, side) if boxed else None)])
    assert found.accepted
    assert (found.x, found.y) == pytest.approx((200, 150), abs=1)
    assert (found.length, found.width) == pytest.approx((grain.length, grain.width), abs=3)


def test_a_marked_grain_points_its_paler_half_forwards():
    image = draw([Cell(200, 150, 250, 50, 36, front_density=0.4, tail=0)])
    (found,) = RULES.outline_at(image, [Mark(200, 150)])
    assert turn_between(found.angle, 250) < 5


def test_grains_that_have_merged_share_the_clump():
    clump = [disc(200, 150, 40), disc(222, 150, 40), disc(254, 150, 26)]
    found = RULES.outline_at(draw(clump), [Mark(grain.x, grain.y) for grain in clump])
    assert centres(found) == pytest.approx(centres(clump), abs=7)
    assert found[0].outline[:, 0].max() == pytest.approx(found[1].outline[:, 0].min(), abs=1)


def test_a_traced_mark_keeps_its_outline_and_bounds_its_neighbour():
    square = np.array([(170, 130), (210, 130), (210, 170), (170, 170)])
    traced, beside = RULES.outline_at(
        draw([disc(215, 150, 40)]), [Mark(190, 150, None, square), Mark(215, 150)]
    )
    assert cv2.contourArea(traced.outline) == pytest.approx(1600, rel=0.01)
    assert beside.outline[:, 0].min() > 200


@given(st.lists(st.tuples(st.integers(180, 220), st.integers(130, 170)), min_size=1, max_size=6))
def test_crowded_marks_get_outlines_of_their_own_that_stay_near(places):
    found = RULES.outline_at(draw([disc(200, 150, 44)]), [Mark(x, y) for x, y in places])
    assert len({(shape.x, shape.y) for shape in found}) == len(places)
    for shape, (x, y) in zip(found, places, strict=True):
        assert cv2.pointPolygonTest(shape.outline, (x, y), True) > -1
        assert np.hypot(shape.x - x, shape.y - y) < 0.75 * RULES.object_length


def test_marks_keep_their_order_across_tiles_and_only_the_border_rejects_them():
    grains = [disc(1500, 30, 12), disc(40, 9, 12), disc(799, 30, 12), disc(1599, 30, 12)]
    marks = [*(Mark(grain.x, grain.y) for grain in grains), Mark(-50, 0)]
    found = GrainRules(12, "dark").outline_at(draw(grains, size=(60, 1600)), marks)
    assert [shape.x for shape in found] == pytest.approx([mark.x for mark in marks], abs=1.5)
    assert [shape.reason for shape in found] == [""] * 3 + [rejection.AT_BORDER] * 2
