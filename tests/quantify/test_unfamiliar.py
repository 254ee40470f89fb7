import numpy as np
import pytest

from lvqscope.quantify.unfamiliar import unfamiliar_samples


def flags(novelty):
    """For a (samples, objects) matrix of ranks."""
    samples = np.repeat(np.arange(len(novelty)), novelty.shape[1])
    return unfamiliar_samples(novelty.ravel(), novelty.ravel() > 0.99, samples)


@pytest.mark.parametrize("size", [1, 3, 30, 2000])
def test_samples_that_differ_a_little_are_not_flagged_at_any_size(size):
    assert flags(np.random.default_rng(0).beta(2, 1, (300, size))).mean() < 0.01


def test_a_sample_with_many_foreign_objects_is_flagged_alone():
    novelty = np.random.default_rng(0).random((3, 100))
    novelty[1, :40] = 1
    assert flags(novelty).tolist() == [False, True, False]


def test_a_sample_whose_objects_are_all_unusual_is_flagged_though_none_is_far():
    assert flags(np.full((1, 30), 0.95)).tolist() == [True]


def test_one_far_object_is_not_enough():
    assert flags(np.ones((1, 1))).tolist() == [False]
