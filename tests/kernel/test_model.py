"""What only the kernel classifier does."""

import numpy as np
import pytest

from tests.models.drawn import draw, fit


@pytest.fixture(scope="module")
def model():
    return fit(*draw(600, 0), method="kernel")[0]


def test_the_answer_is_the_class_of_the_nearest_prototype(model):
    features, _ = draw(50, 1)
    scaled = model.scaler.transform(np.hstack(list(features.values())))
    points = np.hstack([model.kernel_map(scaled)[0], scaled @ model.appearance_axes])
    prototypes = model.prototypes
    distances = (points[:, None] - prototypes.positions) ** 2 @ prototypes.axis_weights
    distances += prototypes.biases[prototypes.codes]
    evidence = model.classify(features)
    winners = evidence.probabilities.argmax(axis=1)
    np.testing.assert_array_equal(evidence.prototypes[np.arange(50), winners], distances.argmin(axis=1))
    np.testing.assert_allclose(
        evidence.distances, np.take_along_axis(distances, evidence.prototypes, 1), 1e-4
    )


def test_influences_name_the_training_objects_that_an_answer_rests_on():
    """Labels are random, so a near copy of a training object can only be answered by that object."""
    rng = np.random.default_rng(0)
    seen, codes = rng.normal(size=(90, 30)).astype(np.float32), np.arange(90) % 2
    model, _ = fit({"x": seen}, np.where(np.arange(90) < 10, -1, codes), method="kernel")
    copies = {"x": seen[10:] + np.float32(0.01)}
    influences = model.influences(copies, codes[10:], 1 - codes[10:])
    assert np.mean(influences.ids[:, 0] == np.arange(10, 90)) > 0.9
    np.testing.assert_array_equal(influences.codes, codes[influences.ids])
    assert sorted(model.remembered_ids) == list(range(10, 90))


def test_the_forms_of_a_class_get_prototypes_of_their_own():
    rng = np.random.default_rng(0)
    forms = np.arange(120) % 4
    features = {"x": (rng.normal(size=(120, 8)) + 6 * np.tile(np.eye(4), 2)[forms]).astype(np.float32)}
    model, _ = fit(features, forms // 2, prototypes_per_class=2, method="kernel")
    winners = model.classify(features).prototypes[np.arange(120), forms // 2]
    assert len(set(zip(forms, winners, strict=True))) == len(set(winners)) == 4
