import numpy as np
import pytest
from scipy.optimize import approx_fprime

from lvqscope import GLVQ, GMLVQ
from lvqscope.models.lvq.gmlvq import cost_and_gradients
from lvqscope.models.principal_axes import principal_axes


def hidden_rule(count, seed):
    """The class is the product of the signs of the first two columns. Eight more columns are noise."""
    X = np.random.default_rng(seed).normal(size=(count, 10))
    X[:, :2] += np.sign(X[:, :2])
    return X * [1, 1, *[5] * 8], X[:, 0] * X[:, 1] > 0


@pytest.fixture
def batch():
    rng = np.random.default_rng(0)
    own_class = rng.integers(3, size=20)[:, None] == np.repeat(np.arange(3), 2)
    return (
        rng.normal(size=(6, 5)),
        rng.normal(size=(3, 5)),
        rng.normal(size=(20, 5)),
        own_class,
        rng.random(20),
    )


def test_the_cost_is_the_weighted_sum_of_relative_margins(batch):
    prototypes, omega, X, own_class, weights = batch
    expected = 0
    for x, own, weight in zip(X, own_class, weights, strict=True):
        distances = np.array([(x - w) @ omega.T @ omega @ (x - w) for w in prototypes])
        near, far = distances[own].min(), distances[~own].min()
        expected += weight * (near - far) / (near + far)
    assert cost_and_gradients(*batch, 0)[0] == pytest.approx(expected)


@pytest.mark.parametrize("steepness", [0, 10])
@pytest.mark.parametrize("moved", [0, 1], ids=["prototypes", "omega"])
def test_gradients_match_finite_differences(batch, moved, steepness):
    def cost(values):
        return cost_and_gradients(*batch[:moved], values.reshape(-1, 5), *batch[moved + 1 :], steepness)[0]

    gradient = cost_and_gradients(*batch, steepness)[1 + moved]
    np.testing.assert_allclose(gradient.ravel(), approx_fprime(batch[moved].ravel(), cost), atol=1e-5)


def test_the_metric_finds_the_columns_that_matter():
    model = GMLVQ(random_state=0).fit(*hidden_rule(600, 0))
    assert model.relevances_.sum() == pytest.approx(1)
    assert model.relevances_[:2].sum() > 0.8
    assert model.score(*hidden_rule(600, 1)) > 0.97
    assert GLVQ(random_state=0).fit(*hidden_rule(600, 0)).score(*hidden_rule(600, 1)) < 0.9


def test_a_limited_rank_gives_a_map_in_which_the_nearest_prototype_answers():
    X, y = hidden_rule(300, 0)
    model = GMLVQ(rank=2, random_state=0).fit(X, y)
    points, prototypes = X @ model.omega_.T, model.prototypes_ @ model.omega_.T
    nearest = np.linalg.norm(points[:, None] - prototypes, axis=2).argmin(axis=1)
    np.testing.assert_array_equal(model.predict(X), model.prototype_labels_[nearest])
    covariance = np.cov(points.T)
    assert covariance.shape == (2, 2)
    assert covariance[0, 0] >= covariance[1, 1] > 1e4 * abs(covariance[0, 1])


def test_a_constant_column_has_no_relevance():
    X, y = hidden_rule(100, 0)
    X[:, 5] = 0.1
    assert GMLVQ(rank=None, random_state=0).fit(X, y).relevances_[5] == 0


@pytest.mark.parametrize(("tol", "epochs"), [(None, 30), (1, 6)])
def test_only_a_tolerance_ends_training_early(tol, epochs):
    assert len(GMLVQ(epochs=30, tol=tol, random_state=0).fit(*hidden_rule(100, 0)).costs_) == epochs


def test_a_wrong_rank_is_named():
    with pytest.raises(ValueError, match="rank"):
        GMLVQ(rank=0).fit(*hidden_rule(20, 0))


def test_principal_axes_span_the_widest_directions():
    rng = np.random.default_rng(0)
    axes = principal_axes(rng.normal(size=(2000, 5)) * [1, 9, 1, 5, 1], 2, rng)
    np.testing.assert_allclose(np.square(axes).sum(axis=1), [0, 1, 0, 1, 0], atol=0.01)
