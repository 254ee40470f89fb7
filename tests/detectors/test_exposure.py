"""Rules that know one sample's contrast, on a sample of another."""

from dataclasses import replace

import pytest

from lvqscope.core.frames import Frame
from lvqscope.detectors.grains.rules import GrainRules
from lvqscope.detectors.heads.rules import HeadRules
from tests.detectors.fitting import fitted
from tests.detectors.scenes import GRAINS, HEADS, accepted, disc, draw

SPECKS = [
    disc(x, y, 24, density=0.14) for x, y in [(130, 150), (180, 200), (230, 150), (280, 200), (200, 260)]
]


def paled(cells, share):
    return [replace(cell, density=share * cell.density, tail=share * cell.tail) for cell in cells]


def found(cells, surveyed=HEADS):
    rules = fitted(HeadRules, [draw(surveyed, noise=0.001)], 36)
    return len(accepted(rules.detect(Frame(draw(cells, noise=0.001)))))


@pytest.mark.parametrize("share", [0.15, 0.07])
def test_a_pale_sample_keeps_its_heads(share):
    assert found(paled(HEADS, share)) == len(HEADS)


def test_the_specks_of_a_strongly_stained_sample_stay_specks():
    assert found(HEADS + SPECKS, surveyed=paled(HEADS, 0.25)) == len(HEADS)


def test_the_specks_of_an_empty_frame_do_not_become_heads():
    assert found(paled(SPECKS, 0.5)) == 0


def test_strong_heads_do_not_hide_those_of_the_known_strength():
    usual = paled([replace(speck, length=36, width=20, density=0.6, angle=90) for speck in SPECKS[:3]], 0.4)
    assert found(HEADS + usual, surveyed=paled(HEADS, 0.4)) == len(HEADS) + 3


def test_a_pale_sample_keeps_its_grains():
    rules = fitted(GrainRules, [draw(GRAINS, noise=0.001)], 40)
    assert len(accepted(rules.detect(Frame(draw(paled(GRAINS, 0.07), noise=0.001))))) == len(GRAINS)
