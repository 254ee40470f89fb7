"""The classifier's formulas against plain references and finite differences."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.spatial.distance import cdist
from scipy.special import softmax
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import log_loss

from lvqscope.models.calibration import calibrating_factor
from lvqscope.models.context import enrichment
from lvqscope.models.context_fit import ContextCost
from lvqscope.models.inputs import JoinedColumns
from lvqscope.models.kernel.kernel_choice import LEAST_RIDGE, HeldOutCost
from lvqscope.models.kernel.kernel_map import KernelMap
from lvqscope.models.kernel.prototypes import Prototypes
from lvqscope.models.kernel.prototypes_fit import PrototypeCost
from lvqscope.models.optimiser import most_probable
from lvqscope.models.splits import class_is_taught, spread_sample

rng = np.random.default_rng(0)
POINTS, CODES, FOLDS = rng.normal(size=(24, 6)), np.arange(24) % 3, np.arange(24) // 6
DISTANCES = np.array([cdist(part, part, "sqeuclidean") for part in np.hsplit(POINTS, 2)])


def test_the_held_out_cost_equals_refitting_without_each_fold():
    kernel = (1 + 2 * (0.3 * DISTANCES[0] + 0.1 * DISTANCES[1])) ** -0.5
    scores = []
    for fold in range(4):
        train = fold != FOLDS
        ridge = KernelRidge(0.2 + LEAST_RIDGE, kernel="precomputed")
        ridge.fit(kernel[train][:, train], np.eye(3)[CODES[train]] - 1 / 3)
        scores.append(ridge.predict(kernel[~train][:, train]))
    expected = log_loss(CODES, softmax(5 * np.vstack(scores), axis=1), normalize=False)
    assert HeldOutCost(DISTANCES, CODES, FOLDS)(np.log([0.3, 0.1, 0.2, 5]))[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("cost", "size"),
    [
        (HeldOutCost(DISTANCES, CODES, FOLDS), 4),
        (PrototypeCost(POINTS, CODES, rng.random(24), np.array([0, 0, 1, 2, 2, 2])), 3 + 36),
        (ContextCost(POINTS[:, :3], POINTS[:, 3:], CODES), 2 + 9),
    ],
    ids=["kernel", "prototypes", "context"],
)
def test_gradients_match_finite_differences(cost, size):
    parameters = np.random.default_rng(1).normal(size=size)
    expected = approx_fprime(parameters, lambda values: cost(values)[0], 1e-7)
    np.testing.assert_allclose(cost(parameters)[1], expected, atol=1e-4)


def test_the_slopes_behind_the_relevances_match_finite_differences():
    kernel_map = KernelMap(
        np.linspace(0.1, 1, 6), POINTS[:9], np.arange(9) // 3, POINTS[9:18, :3], np.zeros(3)
    )
    jacobians = [approx_fprime(point, lambda x: kernel_map(x[None])[0][0]) for point in POINTS]
    np.testing.assert_allclose(
        kernel_map.squared_slopes(POINTS), np.square(jacobians).sum(1).mean(0), rtol=1e-4
    )


def test_the_optimiser_weighs_the_data_against_the_prior():
    best = most_probable(lambda x: ((x - 2) @ (x - 2) / 2, x - 2), np.zeros(3), np.array([0, 1, 3]), 30)
    np.testing.assert_allclose(best, [0, 1, 1.8], atol=0.01)


def test_a_prototype_that_wins_no_object_of_its_class_is_dropped():
    prototypes = Prototypes(np.c_[[0, 9, 10, 20]], np.array([0, 0, 1, 1]), np.ones(1), np.zeros(2))
    assert prototypes.without_idle(np.c_[[1, 9, 19]], np.array([0, 1, 1])).positions.tolist() == [
        [0],
        [10],
        [20],
    ]


def test_calibration_undoes_a_wrong_scale():
    rng = np.random.default_rng(0)
    distances = rng.normal(size=(5000, 3)) * 2
    codes = (rng.gumbel(size=distances.shape) - distances).argmax(axis=1)
    assert calibrating_factor(distances * 4, codes, np.ones(5000, bool), 3) == pytest.approx(0.25, rel=0.12)


def test_enrichment_counts_the_other_objects_of_the_sample():
    ratios = np.exp(enrichment(np.eye(2)[[0, 0, 0, 1, 1]], np.array([7, 7, 7, 7, 2]), np.array([0.5, 0.5])))
    np.testing.assert_allclose(ratios, np.array([[4.5, 3.5]] * 3 + [[5.5, 2.5], [4, 4]]) / 4, 1e-6)


def test_a_picture_is_folded_into_sums_and_differences():
    features = {"size": np.array([[9]]), "patch": np.array([[1, 2, 3, 4, 6, 0]])}
    columns = JoinedColumns.of(features, {"patch": (3, 2)})
    row = columns.joined(features, slice(None))[0]
    assert [row[part].tolist() for part in columns.parts] == [[9], [7, 2, 6, 8], [5, 2]]


def test_a_spread_sample_favours_small_classes():
    codes = np.repeat([0, 1, 2], [900, 100, 1])
    assert np.bincount(codes[spread_sample(codes, 40, np.random.default_rng(0))]).tolist() == [29, 10, 1]


def test_a_class_within_one_fold_is_not_taught():
    assert class_is_taught(np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1])).tolist() == [
        True,
        True,
        False,
        False,
    ]
