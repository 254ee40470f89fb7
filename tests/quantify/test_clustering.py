"""The interval for the whole sample, where a class settles in some of the frames."""

import numpy as np
import pandas as pd
import pytest

from lvqscope import checked_shares
from lvqscope.quantify.class_counts import ClassCounts
from lvqscope.quantify.clustering import design_effects
from lvqscope.quantify.fractions import fractions_of
from tests.quantify.lab import shares, slides, train

BOTH = np.ones(2, bool)


def drawn(rng, correlation, frames=12, size=20):
    """Beta-binomial, round a share of 0.3."""
    total = 1 / correlation - 1
    chances = rng.beta(0.3 * total, 0.7 * total, frames).repeat(size)
    return np.arange(frames).repeat(size), (rng.random(len(chances)) < chances).astype(int)


@pytest.mark.parametrize("correlation", [1e-6, 0.1, 0.3])
def test_the_design_effect_is_that_of_kishs_formula(correlation):
    effects = design_effects(*drawn(np.random.default_rng(0), correlation, frames=3000), BOTH)
    assert effects == pytest.approx([1 + 19 * correlation] * 2, rel=0.08)


@pytest.mark.parametrize("count", [2, 5, 20])
def test_objects_that_each_have_a_frame_are_independent(count):
    assert design_effects(np.arange(count), np.arange(count) % 2, BOTH) == pytest.approx([1, 1])


def test_the_interval_holds_the_share_of_the_whole_sample():
    rng, covered = np.random.default_rng(0), []
    for frames, codes in (drawn(rng, 0.15) for _ in range(400)):
        counts = ClassCounts.exactly(np.bincount(codes).astype(float))
        result = fractions_of(counts, BOTH, clustering=design_effects(frames, codes, BOTH))
        covered.append(result.whole_low[1] < 0.3 < result.whole_high[1])
    assert 0.88 < np.mean(covered) < 0.98  # two in three, were the objects taken for independent


def test_only_the_whole_samples_interval_widens():
    model = train(*slides({"a": {"ash": 30, "elm": 30}}))
    objects, features = slides({"new": {"ash": 100, "elm": 100}}, labelled=False, seed=1)
    mixed, apart = (
        shares(model, objects.assign(frame=frames), features).iloc[0]
        for frames in (objects.index % 10, objects.index // 20)
    )
    assert apart[["fraction", "low", "high"]].tolist() == mixed[["fraction", "low", "high"]].tolist()
    assert apart["whole_high"] - apart["whole_low"] > 2.5 * (mixed["whole_high"] - mixed["whole_low"])


def test_a_check_in_a_notebook_allows_for_frames_too():
    names = ["ash"] * 100 + ["elm"] * 100
    plan = pd.DataFrame({"predicted": names, "label": names, "confidence": 0.9, "ask": True, "page": 1})
    mixed, apart = (
        checked_shares(plan.assign(image=of)).iloc[0] for of in (plan.index % 10, plan.index // 20)
    )
    assert apart["whole_high"] - apart["whole_low"] > 2.5 * (mixed["whole_high"] - mixed["whole_low"])
