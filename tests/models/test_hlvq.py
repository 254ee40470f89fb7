"""GLVQ and HLVQ through their public interface."""

import numpy as np
import pytest

from lvqscope import GLVQ, HLVQ


def features_and_frequencies(count=300, seed=0):
    """Three columns of noise, then frequencies that give the class away."""
    rng, y = np.random.default_rng(seed), np.arange(count) % 3
    frequencies = np.array([rng.dirichlet(1 + 8 * np.eye(3)[label]) for label in y])
    return np.hstack([1000 * rng.normal(size=(count, 3)), frequencies]), y


def overlapping(count, seed):
    """Nine objects at 0 for each one at 2."""
    y = (np.arange(count) % 10 == 0).astype(int)
    return np.random.default_rng(seed).normal(size=(count, 2)) + 2 * y[:, None] * [1, 0], y


def test_glvq_is_hlvq_with_one_component():
    X, y = features_and_frequencies()
    np.testing.assert_array_equal(*(model(random_state=0).fit(X, y).prototypes_ for model in (GLVQ, HLVQ)))


@pytest.mark.parametrize("cost", ["total", "paper"])
@pytest.mark.parametrize("distance", ["euclidean", "cauchy_schwarz"])
def test_the_weight_goes_to_the_component_that_tells_the_classes_apart(cost, distance):
    model = HLVQ(1, components=(3, 3), distances=("euclidean", distance), cost=cost, random_state=0)
    assert model.fit(*features_and_frequencies()).weights_[1] > 0.6
    assert model.score(*features_and_frequencies(seed=1)) > 0.95


def test_a_cauchy_schwarz_component_ignores_length_and_accepts_zeros():
    X, y = features_and_frequencies()
    X[0, 3:] = 0
    model = HLVQ(components=(3, 3), distances=("euclidean", "cauchy_schwarz"), random_state=0).fit(X, y)
    counts = np.hstack([X[:, :3], X[:, 3:] * np.arange(1, len(X) + 1)[:, None]])
    np.testing.assert_allclose(model.decision_function(counts), model.decision_function(X), atol=1e-9)
    np.testing.assert_allclose(model.prototypes_[:, 3:].sum(axis=1), 1)


@pytest.mark.parametrize("distance", ["euclidean", "cauchy_schwarz"])
def test_a_constant_component_does_no_harm(distance):
    X, y = features_and_frequencies()
    X[:, :3] = 0.1, 0.2, 0.7
    assert (
        HLVQ(components=(3, 3), distances=(distance, "euclidean"), random_state=0).fit(X, y).score(X, y)
        > 0.95
    )


def test_totals_of_prototypes_and_steps_are_kept_exactly():
    X, y = features_and_frequencies(count=299)
    model = HLVQ(components=(3, 3), n_prototypes=11, steps=1000, random_state=0).fit(X, y)
    assert np.bincount(model.prototype_labels_).tolist() == [4, 4, 3]
    assert model.course_steps_[[0, -1]].tolist() == [0, 1000]
    assert model.weight_course_[0].tolist() == [0.5, 0.5]
    np.testing.assert_allclose(model.weight_course_.sum(axis=1), 1)


def test_the_weights_travel_as_far_as_their_schedule_allows():
    def travelled(schedule):
        settings = {"learning_rate": 0, "weight_rate": 1e-6, "cost": "paper", "random_state": 0}
        model = HLVQ(components=(3, 3), weight_schedule=schedule, **settings)
        return model.fit(*features_and_frequencies()).weights_[1] - 0.5

    mean_of_exponential, mean_of_linear = 0.99 / np.log(100), 0.5
    ratio = travelled("exponential") / travelled("linear")
    assert ratio == pytest.approx(mean_of_exponential / mean_of_linear, rel=0.05)


def test_training_improves_on_the_class_means():
    X, y = overlapping(500, 0)
    model = GLVQ(1, random_state=0).fit(X, y)
    assert model.score(X, y) > GLVQ(1, epochs=0).fit(X, y).score(X, y) + 0.05
    assert model.errors_[-1] == pytest.approx(1 - model.score(X, y), abs=0.01)


def test_balanced_class_weights_even_out_the_recalls():
    X, y = overlapping(3000, 1)

    def recalls(class_weight):
        right = GLVQ(1, class_weight=class_weight, random_state=0).fit(*overlapping(2000, 0)).predict(X) == y
        return right[y == 0].mean(), right[y == 1].mean()

    assert np.subtract(*recalls(None)) > 0.3
    assert abs(np.subtract(*recalls("balanced"))) < 0.1


def test_confidence_is_near_the_accuracy_on_new_objects():
    model = GLVQ(1, random_state=0).fit(*overlapping(2000, 0))
    X, y = overlapping(3000, 1)
    assert model.predict_proba(X).max(axis=1).mean() == pytest.approx(model.score(X, y), abs=0.04)


def test_several_prototypes_find_the_parts_of_a_class():
    corners = np.random.default_rng(0).integers(2, size=(200, 2))
    X, y = corners + np.random.default_rng(1).normal(0, 0.1, (200, 2)), corners[:, 0] ^ corners[:, 1]
    assert GLVQ(2, random_state=0).fit(X, y).score(X, y) == 1
