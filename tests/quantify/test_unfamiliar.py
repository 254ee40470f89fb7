import numpy as np
import pytest
from scipy.special import ndtr

from lvqscope.quantify.unfamiliar import drift, is_unfamiliar, strangers_among

LABELS = 1000


def novelties(size, shift=0.0, strangers=0.0, samples=200):
    """Each row is a sample. The strangers are told from the others with an AUROC of 0.93."""
    strangeness = np.random.default_rng(0).normal(shift, 1, (samples, size))
    return ndtr(strangeness + 2.1 * (np.arange(size) < strangers * size))


def flagged(samples):
    return np.mean([is_unfamiliar(novelty, novelty > 0.99) for novelty in samples])


@pytest.mark.parametrize("size", [1, 3, 30, 2000])
def test_samples_that_differ_a_little_are_not_flagged_at_any_size(size):
    assert flagged(novelties(size, shift=0.4)) < 0.02


def test_a_sample_whose_objects_have_all_changed_is_flagged():
    assert flagged(novelties(50, shift=1.3)) > 0.98


def test_a_sample_with_many_far_objects_is_flagged():
    assert flagged([np.repeat([1, 0.3], [40, 60])]) == 1


def test_drift_is_the_mean_strangeness_beyond_chance():
    assert drift(novelties(2000, shift=0.6)[0]) == pytest.approx(0.6, abs=0.07)
    assert np.mean([drift(novelty) == 0 for novelty in novelties(20)]) > 0.9


def test_a_fifth_of_strangers_is_measured():
    shares = np.array([strangers_among(novelty, LABELS).share for novelty in novelties(150, strangers=0.2)])
    assert np.mean(shares >= 0.1) > 0.9 and np.median(shares) == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize("shift", [-0.5, 0, 0.4, 1, 2])
def test_a_change_to_all_objects_is_not_taken_for_strangers(shift):
    assert np.mean([strangers_among(novelty, LABELS).share > 0 for novelty in novelties(150, shift)]) < 0.06
