"""What holds for every estimator."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import check_estimator

from lvqscope import GLVQ, GMLVQ, HLVQ, LVQ1, ActiveLVQ

DEFAULTS = [LVQ1(), ActiveLVQ(), GLVQ(), HLVQ(), GMLVQ()]
VARIANTS = [
    ActiveLVQ(selection="once"),
    ActiveLVQ(selection="margin"),
    ActiveLVQ(pool_size=50),
    HLVQ(components=(4, 2)),
    HLVQ(components=(2, 2, 2), cost="paper"),
]
every_model = pytest.mark.parametrize("model", DEFAULTS + VARIANTS, ids=repr)
every_class = pytest.mark.parametrize("model", DEFAULTS, ids=repr)


def blobs(count=150, seed=0):
    y = np.arange(count) % 3
    return np.random.default_rng(seed).normal(size=(count, 6)) + 2.5 * np.tile(np.eye(3), 2)[y], y


def seeded(model, **settings):
    return clone(model).set_params(random_state=0, **settings)


@every_class
def test_scikit_learn_accepts_it(model):
    check_estimator(model, on_skip=None)


@every_model
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-30, 0), (1e30, 0), (1, 1e10)])
def test_it_learns_at_any_scale_and_offset(model, scale, offset):
    (X, y), (X_new, y_new) = blobs(), blobs(seed=1)
    assert seeded(model).fit(X * scale + offset, y).score(X_new * scale + offset, y_new) > 0.92


@every_class
def test_prototypes_are_in_the_units_of_the_data(model):
    X, y = blobs()
    plain, moved = (seeded(model, epochs=3).fit(values, y) for values in (X, X * 64 + 1e10))
    np.testing.assert_allclose((moved.prototypes_ - 1e10) / 64, plain.prototypes_, atol=0.01)


@every_model
def test_a_class_of_one_member_is_recognised(model):
    X, y = blobs()
    X[0], y[0] = -8, 3
    assert seeded(model).fit(X, y).predict(X[:1]) == [3]


@every_model
@pytest.mark.parametrize("rows", [np.zeros((60, 6)), np.eye(6)[np.arange(60) // 10], blobs(60)[0] ** 21])
def test_hopeless_data_leave_finite_answers(model, rows):
    fitted = seeded(model, learning_rate=1.0).fit(rows, np.arange(60) % 10)
    assert np.isfinite(fitted.prototypes_).all()
    assert np.isfinite(fitted.decision_function(rows)).all()


@every_class
def test_the_seed_alone_decides_the_result(model):
    X, y = blobs()
    first, again, other = (clone(model).set_params(random_state=seed).fit(X, y) for seed in (1, 1, 2))
    np.testing.assert_array_equal(first.prototypes_, again.prototypes_)
    assert not np.array_equal(first.prototypes_, other.prototypes_)


def test_a_number_seeds_as_scikit_learn_would():
    number, state = (LVQ1(random_state=seed).fit(*blobs()) for seed in (5, np.random.RandomState(5)))
    np.testing.assert_array_equal(number.prototypes_, state.prototypes_)


def test_an_array_after_a_table_leaves_no_column_names():
    X, y = blobs()
    model = LVQ1().fit(pd.DataFrame(X, columns=list("abcdef")), y).fit(X[:, :4], y)
    assert (model.n_features_in_, hasattr(model, "feature_names_in_")) == (4, False)


def test_the_probabilities_are_as_sharp_as_suits_the_training_data():
    X, y = blobs()
    y[:20] = 0
    model = GLVQ(1, random_state=0).fit(X, y)
    margins = model.decision_function(X)
    best = minimize_scalar(lambda factor: log_loss(y, softmax(factor * margins, axis=1)), bounds=(0, 50)).x
    assert model.inverse_temperature_ == pytest.approx(best, rel=0.15)


@every_class
def test_prediction_holds_no_matrix_of_all_distances(model):
    fitted = seeded(model, prototypes_per_class=50, epochs=1).fit(*blobs())
    X = blobs(50_000)[0]
    tracemalloc.start()
    fitted.predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(X) * len(fitted.prototypes_) * 8 / 3


@pytest.mark.parametrize("model", DEFAULTS[:4], ids=repr)
def test_only_a_tolerance_ends_training_early(model):
    X, y = blobs()
    assert seeded(model, epochs=40, tol=None).fit(X, y).n_steps_ == 40 * len(X)
    assert seeded(model, epochs=40, tol=0.5).fit(X, y).n_steps_ == 6 * len(X)


@pytest.mark.parametrize("model", [LVQ1(), GLVQ()], ids=repr)
def test_the_scores_are_relative_margins_of_the_nearest_prototypes(model):
    X, y = blobs()
    fitted = seeded(model).fit(X, y)
    distances = ((X[:, None] - fitted.prototypes_) ** 2).sum(axis=2)
    own, rival = (
        distances[:, chosen].min(axis=1)
        for chosen in (fitted.prototype_labels_ == 1, fitted.prototype_labels_ != 1)
    )
    np.testing.assert_allclose(fitted.decision_function(X)[:, 1], (rival - own) / (rival + own), atol=1e-9)
    np.testing.assert_array_equal(fitted.predict(X), fitted.prototype_labels_[distances.argmin(axis=1)])


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (LVQ1(prototypes_per_class=0), "prototypes_per_class"),
        (LVQ1(learning_rate=float("nan")), "learning_rate"),
        (LVQ1(step_size="N"), "step_size"),
        (ActiveLVQ(selection="random"), "selection"),
        (ActiveLVQ(threshold=0.5), "threshold"),
        (GLVQ(class_weight={0: -1}), "class_weight"),
        (HLVQ(components=(3, 4)), "components"),
        (HLVQ(components=(3, 3), distances=("euclidean",)), "distances"),
        (HLVQ(distances=("cosine",)), "distances"),
        (HLVQ(distances=("cauchy_schwarz",)), "cauchy_schwarz"),
        (HLVQ(n_prototypes=2), "n_prototypes"),
    ],
    ids=repr,
)
def test_a_wrong_setting_is_named(model, name):
    with pytest.raises(ValueError, match=name):
        model.fit(*blobs())
