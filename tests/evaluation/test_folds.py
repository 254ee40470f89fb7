import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvqscope.core.errors import InputError
from lvqscope.evaluation.folds import joined, make_folds
from lvqscope.models.splits import deal_groups


def folds_for(codes, samples, frames, content=None, count=10):
    content = frames if content is None else content
    objects = np.arange(len(codes))
    units = {"sample": (samples, content), "frame": (frames, content), "object": (objects, objects)}
    return make_folds(codes, units, count, seed=0)


@pytest.mark.parametrize(
    ("samples", "frames", "unit", "count"),
    [(20, 40, "sample", 10), (4, 40, "sample", 4), (2, 40, "frame", 10), (1, 2, "object", 10)],
)
def test_the_largest_unit_with_enough_members_is_held_out(samples, frames, unit, count):
    objects = np.arange(400)
    chosen, _, folds = folds_for(objects % 2, objects * samples // 400, objects * frames // 400)
    assert (chosen, len(set(folds))) == (unit, count)


@pytest.mark.parametrize(("slides_a_class", "unit"), [(1, "frame"), (2, "sample")])
def test_reference_slides_are_held_out_only_if_their_class_has_another(slides_a_class, unit):
    objects = np.arange(160)
    assert folds_for(objects // 40, objects * slides_a_class // 40, objects // 5)[0] == unit


def test_samples_are_not_held_out_if_that_leaves_one_class_to_train_on():
    samples = np.repeat([0, 1, 2], 20)
    assert folds_for((samples == 0).astype(int), samples, np.arange(60) // 4)[0] == "frame"


def test_samples_that_share_an_identical_image_share_a_fold():
    frames = np.arange(120) // 4
    content = np.where(frames == 29, 0, frames)
    unit, _, folds = folds_for(np.arange(120) % 2, frames // 5, frames, content)
    assert (unit, len(set(folds))) == ("sample", 5)
    assert len(set(folds[np.isin(frames // 5, [0, 5])])) == 1


def test_too_few_labels_are_an_error():
    with pytest.raises(InputError, match="too few labels"):
        folds_for(np.array([0, 1]), np.zeros(2, int), np.zeros(2, int))


def test_joining_follows_chains():
    assert joined(np.array([0, 1, 1, 2, 3]), np.array([7, 7, 8, 8, 9])).tolist() == [0, 0, 0, 0, 1]


@given(st.lists(st.integers(1, 60), min_size=2, max_size=6), st.integers(2, 10))
def test_single_objects_are_spread_evenly_by_class_and_in_all(sizes, count):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    folds = deal_groups(codes, np.arange(len(codes)), count, seed=1)
    count = min(count, len(codes))
    assert np.ptp(np.bincount(folds, minlength=count)) <= 1
    assert all(np.ptp(np.bincount(folds[codes == code], minlength=count)) <= 1 for code in range(len(sizes)))


@given(st.integers(0, 1000))
def test_no_group_is_cut_and_no_fold_is_empty(seed):
    rng = np.random.default_rng(seed)
    codes, groups = rng.integers(4, size=300), rng.zipf(1.5, size=300) % 30
    folds = deal_groups(codes, groups, 5, seed)
    assert all(len(set(folds[groups == group])) == 1 for group in set(groups))
    assert set(folds) == set(range(5))


def test_two_folds_of_three_samples_become_three():
    objects = np.arange(60)
    assert len(set(folds_for(objects % 2, objects // 20, objects, count=2)[2])) == 3
