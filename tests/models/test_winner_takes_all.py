"""LVQ1 and active LVQ against plain statements of their rules."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest

from lvqscope import LVQ1, ActiveLVQ
from lvqscope.models.lvq.pool import MARGIN, learn, pool_of


def noisy_classes(count=60, features=5, classes=3):
    y = np.arange(count) % classes
    rng = np.random.default_rng(0)
    return rng.normal(size=(count, features)) + rng.normal(size=(classes, features))[y] * 0.7, y


def step(prototypes, labels, x, label, rate):
    winner = ((x - prototypes) ** 2).sum(axis=1).argmin()
    moved = prototypes.copy()
    moved[winner] += (rate if labels[winner] == label else -rate) * (x - prototypes[winner])
    return moved


def margins(prototypes, labels, X):
    distances = ((X[:, None] - prototypes) ** 2).sum(axis=2)
    other_class = labels != labels[distances.argmin(axis=1)][:, None]
    return np.where(other_class, distances, np.inf).min(axis=1) - distances.min(axis=1)


def examples_used(model, X, y, rate):
    """Each step's example, found as the one whose step explains the change of the prototypes."""
    used = []
    for before, after in pairwise(snapshot.prototypes for snapshot in model.snapshots_):
        gaps = [
            np.abs(step(before, model.prototype_labels_, x, label, rate) - after).max()
            for x, label in zip(X, y, strict=True)
        ]
        assert min(gaps) < 1e-5
        used.append(int(np.argmin(gaps)))
    return used


def watched(model, X, y, epochs=1):
    settings = {"epochs": epochs, "decay": 0, "learning_rate": 0.1, "random_state": 0}
    return model.set_params(snapshot_steps=range(epochs * len(X) + 1), **settings).fit(X, y)


@pytest.mark.parametrize(("features", "per_class"), [(5, 1), (70, 3), (7, 13)])
def test_an_epoch_of_lvq1_applies_the_rule_to_each_example_once(features, per_class):
    X, y = noisy_classes(features=features)
    model = watched(LVQ1(per_class), X, y)
    used = examples_used(model, X, y, 0.1)
    assert sorted(used) == list(range(len(X))) != used


@pytest.mark.parametrize("selection", ["margin", "once"])
@pytest.mark.parametrize(
    ("classes", "per_class", "step_size"), [(2, 4, "eta/N"), (2, 1, "eta"), (4, 5, "eta/N")]
)
def test_active_lvq_follows_the_papers_rule(selection, classes, per_class, step_size):
    X, y = noisy_classes(classes=classes, features=12)
    settings = {
        "learning_rate": 0.3,
        "decay": 0.1,
        "decay_after": 1,
        "snapshot_steps": [0],
        "random_state": 0,
    }
    model = ActiveLVQ(per_class, selection=selection, step_size=step_size, epochs=4, **settings).fit(X, y)

    prototypes, labels = model.snapshots_[0].prototypes, model.prototype_labels_
    for eta in (0.3, 0.3, 0.3 / 1.1, 0.3 / 1.2):
        barred = np.zeros(len(X))
        for _ in X:
            chosen = (margins(prototypes, labels, X) + barred).argmin()
            barred[chosen] = np.inf if selection == "once" else 0
            prototypes = step(
                prototypes, labels, X[chosen], y[chosen], eta / 12 if step_size == "eta/N" else eta
            )
    np.testing.assert_allclose(model.prototypes_, prototypes, atol=1e-9)


def test_the_threshold_rule_takes_an_example_under_theta_or_else_the_smallest_margin():
    X, y = noisy_classes()
    model = watched(ActiveLVQ(2, selection="threshold", threshold=(2, 0.001)), X, y, epochs=2)
    before = [margins(snapshot.prototypes, model.prototype_labels_, X) for snapshot in model.snapshots_[:-1]]
    thetas = np.median(before[0]) * np.geomspace(2, 0.001, len(before))
    kinds = set()
    for margin, theta, chosen in zip(before, thetas, examples_used(model, X, y, 0.1), strict=True):
        assert margin[chosen] < theta or chosen == margin.argmin()
        kinds.add((bool(margin[chosen] < theta), bool(chosen == margin.argmin())))
    assert {(True, False), (False, True)} <= kinds


def steps_in_pool(pool, y, prototypes, count):
    chosen = np.empty(count, np.int64)
    learn(pool, y, prototypes, MARGIN, np.zeros(count), np.arange(len(y)), 0, 0.3, 1e4, chosen)
    return ((prototypes[:, None] - pool.X) ** 2).sum(axis=2)


def test_updated_distances_stay_exact_over_a_long_run():
    X, y = noisy_classes()
    prototypes = X[:3] / 2
    pool = pool_of(X, prototypes, 3, remember_all=False)
    np.testing.assert_allclose(pool.distances, steps_in_pool(pool, y, prototypes, 200_000), rtol=1e-9)


def test_distances_that_may_have_drifted_are_measured_again():
    X, y = noisy_classes()
    prototypes = X[:3] / 2
    pool = pool_of(X, prototypes, 3, remember_all=False)
    pool.distances[:] += 1
    pool.drift[:] = 1e9
    errors = np.abs(pool.distances - steps_in_pool(pool, y, prototypes, 1)).max(axis=1)
    np.testing.assert_allclose(sorted(errors), [0, 1, 1], atol=1e-12)


def test_labels_read_are_those_of_the_start_and_of_the_examples_chosen():
    # With ten members to a class, each prototype starts on one example, which can be recognised.
    X, y = noisy_classes(count=30)
    model = watched(ActiveLVQ(2, selection="margin"), X, y)
    start = {int(((X - prototype) ** 2).sum(axis=1).argmin()) for prototype in model.snapshots_[0].prototypes}
    used = examples_used(model, X, y, 0.1)
    expected = [len(start | set(used[:count])) for count in range(len(X) + 1)]
    assert [snapshot.labels_read for snapshot in model.snapshots_] == expected
    assert model.n_labels_read_ == expected[-1] < len(X)


@pytest.mark.parametrize("model", [LVQ1(), ActiveLVQ(), ActiveLVQ(selection="once", pool_size=25)], ids=repr)
def test_snapshots_do_not_change_training(model):
    X, y = noisy_classes()
    plain = model.set_params(epochs=3, random_state=0, snapshot_steps=()).fit(X, y).prototypes_
    model.set_params(snapshot_steps=(7, 33, 60, 101)).fit(X, y)
    assert [snapshot.steps for snapshot in model.snapshots_] == [7, 33, 60, 101]
    np.testing.assert_array_equal(model.prototypes_, plain)


def test_pools_reach_every_example_in_bounded_memory():
    X, y = noisy_classes(count=6000)
    model = ActiveLVQ(selection="once", pool_size=300, epochs=1, random_state=0).fit(X[:30], y[:30])
    tracemalloc.start()
    model.fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert model.n_labels_read_ == len(X)
    assert peak < 3 * 8 * 300**2


def test_prototypes_start_as_means_of_a_tenth_of_their_class():
    y = np.repeat([0, 1], [30, 50])
    model = LVQ1(epochs=0, random_state=0).fit(np.eye(80), y)
    for prototype, label in zip(model.prototypes_, model.prototype_labels_, strict=True):
        members = prototype > 1e-6
        assert y[members].tolist() == [label] * (3, 5)[label]
        np.testing.assert_allclose(prototype[members], 1 / members.sum(), rtol=1e-6)
