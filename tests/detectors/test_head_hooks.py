import cv2
import numpy as np
import pytest

from lvqscope.core.detection import Mark
from lvqscope.core.frames import Frame
from lvqscope.core.outlines import axes
from lvqscope.core.pixels import blur
from lvqscope.detectors.heads.crops import HeadCrops
from lvqscope.detectors.heads.rules import HeadRules
from lvqscope.io.images import read_image
from tests.detectors.fitting import fitted
from tests.detectors.scenes import HEADS, SIZE, absorbed, accepted, nearest, turn_between

HOOK = [(8, -8), (19, -5), (26, 3), (29, 12), (21, 5), (12, 5)]
MIDPIECE = [(-14, -3), (-30, -2), (-30, 2), (-14, 3)]
"""Along and across a head. Each is a third as bright as the head, as in a stain for DNA."""


def placed(cell, corners):
    return np.array(corners) @ axes(cell.angle) + (cell.x, cell.y)


def glowing(appendage):
    image = np.zeros(SIZE, np.float32)
    for cell in HEADS:
        cv2.fillPoly(image, [np.rint(16 * placed(cell, appendage)).astype(np.int32)], 0.2, shift=4)
        body = absorbed(cell)
        image = np.maximum(image, body * (body > cell.tail), dtype=np.float32)
    return blur(image, 0.7) + 0.02


def assert_whole_and_forwards(head, cell):
    tip = placed(cell, HOOK[3])
    assert np.hypot(*(head.outline - tip).T).min() < 3.5  # The very tip is thinner than a pixel.
    assert turn_between(head.angle, cell.angle) < 20


@pytest.mark.parametrize("marked", [False, True])
def test_a_hook_is_outlined_and_is_the_front(marked):
    image = glowing(HOOK)
    rules = fitted(HeadRules, [image])
    marks = [Mark(cell.x, cell.y) for cell in HEADS]
    found = accepted(rules.outline_at(image, marks) if marked else rules.detect(Frame(image)))
    assert len(found) == len(HEADS)
    for cell in HEADS:
        assert_whole_and_forwards(nearest(found, cell), cell)


def test_a_hook_is_the_front_in_a_crop():
    image = glowing(HOOK)
    crops = [cv2.getRectSubPix(image, (91, 91), (cell.x, cell.y)) for cell in HEADS]
    rules = fitted(HeadCrops, crops)
    for cell, crop in zip(HEADS, crops, strict=True):
        assert_whole_and_forwards(rules.locate(crop), type(cell)(45, 45, cell.angle))


def test_a_midpiece_is_no_hook():
    image = glowing(MIDPIECE)
    found = accepted(fitted(HeadRules, [image]).detect(Frame(image)))
    for cell in HEADS:
        assert nearest(found, cell).length == pytest.approx(36, abs=2.5)
        assert turn_between(nearest(found, cell).angle, cell.angle) < 3


def test_real_mouse_heads_point_at_their_hook(real_data):
    images = [read_image(path) for path in sorted((real_data / "mouse" / "frames").iterdir())]
    rules = fitted(HeadRules, images)
    heads = [head for image in images for head in accepted(rules.detect(Frame(image)))]
    assert len(heads) == 15
    for head in heads:
        along = (head.outline - (head.x, head.y)) @ axes(head.angle)[0]
        assert along.max() > 1.1 * -along.min()
        assert head.length > 115  # Without its hook, a head is about 107 pixels long.
