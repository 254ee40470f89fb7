"""The compiled step of GLVQ and HLVQ against finite differences of the costs, written out plainly."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from lvqscope.models.distances import cauchy_schwarz
from lvqscope.models.lvq.codebook import aligned_zeros, codebook_of
from lvqscope.models.lvq.descent import Cost, Metric, descend, divergence, workspace

STARTS, WIDTHS = np.array([0, 16, 32]), np.array([6, 4, 3])
SLOTS = np.r_[0:6, 16:20, 32:35]
PARTS = [slice(0, 6), slice(6, 10), slice(10, 13)]
IS_DIVERGENCE = np.array([False, True, False])
MEANS = np.array([1.5, 0.2, 0.7])
WEIGHTS = np.array([0.5, 0.3, 0.2])
CLASS_WEIGHTS = np.array([1.0, 1.5, 0.5])


def plain_divergence(v, w):
    return 0.5 * np.log((v**2).sum(axis=-1) * (w**2).sum(axis=-1)) - np.log((v * w).sum(axis=-1))


def plain_cost(prototypes, weights, x, label, total, steepness):
    parts = [
        plain_divergence(x[part], prototypes[:, part])
        if kind
        else ((x - prototypes)[:, part] ** 2).sum(axis=1)
        for part, kind in zip(PARTS, IS_DIVERGENCE, strict=True)
    ]
    distances = np.array(parts).T / MEANS
    totals, own_class = distances @ weights, np.arange(len(prototypes)) // (len(prototypes) // 3) == label
    own, rival = (distances[np.where(chosen, totals, np.inf).argmin()] for chosen in (own_class, ~own_class))
    if not total:
        return CLASS_WEIGHTS[label] * weights @ ((own - rival) / (own + rival))
    mu = weights @ (own - rival) / (weights @ (own + rival))
    return CLASS_WEIGHTS[label] * (
        4 / steepness * (1 / (1 + np.exp(-steepness * mu)) - 0.5) if steepness else mu
    )


def points(count, seed):
    values = np.random.default_rng(seed).uniform(0.1, 1, (count, 13))
    values[:, PARTS[1]] /= np.linalg.norm(values[:, PARTS[1]], axis=1, keepdims=True)
    return values.astype(np.float32).astype(float)


def compiled_steps(prototypes, X, labels, total, steepness, rate, weight_rate):
    data, rows = aligned_zeros(len(X), 35), np.zeros((len(prototypes), 35))
    data[:, SLOTS], rows[:, SLOTS] = X, prototypes
    book, metric = codebook_of(rows), Metric(STARTS, STARTS + WIDTHS, IS_DIVERGENCE, MEANS, WEIGHTS.copy())
    starts, cost = np.arange(4) * len(prototypes) // 3, Cost(total, steepness, CLASS_WEIGHTS)
    work = workspace(3, len(prototypes))
    value = descend(book, starts, metric, cost, data, labels, np.arange(len(X)), rate, weight_rate, work)
    return value, book, metric.weights


@pytest.mark.parametrize(("total", "steepness"), [(True, 0.0), (True, 4.0), (False, 0.0)])
@pytest.mark.parametrize("count", [6, 45], ids=["by rows", "by columns"])
@pytest.mark.parametrize("label", [0, 1, 2])
def test_a_step_goes_down_the_gradient(total, steepness, count, label):
    prototypes, X, rate = points(count, label), points(1, 10 + label), 1e-3
    value, book, weights = compiled_steps(prototypes, X, np.array([label]), total, steepness, rate, 0.01)

    def cost(prototypes, weights):
        return plain_cost(prototypes.reshape(count, 13), weights, X[0], label, total, steepness)

    assert value == CLASS_WEIGHTS[label] * (plain_cost(prototypes, WEIGHTS, X[0], label, True, 0) > 0)
    # Each component's step size is multiplied by its mean distance, which makes it free of units.
    gradient = approx_fprime(prototypes.ravel(), cost, 1e-7, WEIGHTS).reshape(count, 13)
    expected = -gradient * np.repeat(MEANS, WIDTHS)
    assert np.abs(expected).max() > 0.01
    np.testing.assert_allclose((book.rows[:, SLOTS] - prototypes) / rate, expected, atol=3e-4, rtol=0.01)
    stepped = WEIGHTS - 0.01 * approx_fprime(WEIGHTS, lambda weights: cost(prototypes, weights), 1e-7)
    np.testing.assert_allclose(weights, stepped / stepped.sum(), atol=1e-6)


@pytest.mark.parametrize("total", [True, False])
def test_long_steps_keep_the_constraints_and_both_layouts(total):
    _, book, weights = compiled_steps(
        points(45, 0), points(500, 1), np.arange(500) % 3, total, 2.0, 50.0, 3.0
    )
    frequencies = book.rows[:, SLOTS[PARTS[1]]]
    assert frequencies.min() == 0
    np.testing.assert_allclose(np.linalg.norm(frequencies, axis=1), 1, rtol=1e-5)
    assert weights.min() >= 0
    assert weights.sum() == pytest.approx(1)
    np.testing.assert_array_equal(np.hstack(book.columns)[:, :45], book.rows[:, :35].T)


def test_the_series_gives_minus_the_log_of_the_cosine():
    squared = np.geomspace(1e-9, 1.99, 200, dtype=np.float32)
    expected = -np.log1p(-squared.astype(float) / 2)
    np.testing.assert_allclose([divergence(value) for value in squared], expected, rtol=2e-6)


def test_the_divergence_is_the_papers_and_finite_without_overlap():
    X, prototypes = points(5, 0), 7 * points(4, 1)
    np.testing.assert_allclose(cauchy_schwarz(X, prototypes), plain_divergence(X[:, None], prototypes))
    assert cauchy_schwarz(np.eye(2), np.eye(2))[0, 1] == pytest.approx(divergence(np.float32(2)), rel=1e-3)
