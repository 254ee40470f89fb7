"""The LVQ family as the pipeline's classifier."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from lvqscope import HLVQ
from lvqscope.core.metrics import calibration_error
from lvqscope.models.context import ContextStage
from lvqscope.models.lvq_classifier import local_gmlvq
from lvqscope.models.lvq_classifier.euclidean import train_hlvq
from lvqscope.models.lvq_classifier.first_stage import Lesson
from lvqscope.models.lvq_classifier.local_descent import Parameters, cost_and_gradients
from lvqscope.models.table import classifier_name
from tests.models.drawn import answers, draw, draw_samples, fit


@pytest.fixture(scope="module", params=["lvq1", "active_lvq", "glvq", "gmlvq", "hlvq"])
def model(request):
    model, _ = fit(*draw(600, 0), method=request.param)
    assert classifier_name(model) == request.param
    return model


def test_every_method_learns_and_is_calibrated(model):
    features, codes = draw(3000, 1)
    probabilities = model.classify(features).probabilities
    right = probabilities.argmax(axis=1) == codes
    assert right.mean() > (0.79 if classifier_name(model) in ("lvq1", "active_lvq") else 0.87)
    assert calibration_error(probabilities.max(axis=1), right) < 0.04


def test_the_nearest_prototype_in_the_stored_metric_decides(model):
    features, stored = draw(50, 1)[0], model.prototypes
    scaled = model.scaler.transform(np.hstack(list(features.values())))
    distances = []
    for position, code in zip(stored.positions, stored.codes, strict=True):
        gaps = (scaled - position) * stored.column_weights
        gaps, local = gaps @ stored.axes if stored.axes.size else gaps, len(stored.local_metrics[code])
        gaps[:, :local] = gaps[:, :local] @ stored.local_metrics[code]
        distances.append(stored.class_factors[code] * np.square(gaps).sum(axis=1))
    evidence = model.classify(features)
    winners = np.arange(50), evidence.probabilities.argmax(axis=1)
    np.testing.assert_array_equal(evidence.prototypes[winners], np.argmin(distances, axis=0))
    np.testing.assert_allclose(evidence.distances[winners], np.min(distances, axis=0), rtol=1e-3)


def test_a_shown_prototype_is_an_object_at_no_distance_from_itself(model):
    evidence, count = model.classify(model.prototype_features), len(model.prototype_classes)
    own = np.arange(count), model.prototype_classes
    np.testing.assert_array_equal(evidence.prototypes[own], np.arange(count))
    assert evidence.distances[own].max() < 1e-3


def test_contributions_add_up_to_the_gap_between_the_distances(model):
    features, codes = draw(200, 1)
    rivals, distances = (codes + 1) % 3, model.classify(features).distances
    parts = {name: part.sum(axis=1) for name, part in model.contributions(features, codes, rivals).items()}
    gaps = distances[np.arange(200), rivals] - distances[np.arange(200), codes]
    np.testing.assert_allclose(parts["signal"] + parts["noise"], gaps, atol=1e-3)
    assert parts["signal"].mean() > 5 * abs(parts["noise"].mean())


def test_a_stored_model_gives_the_same_evidence_and_holds_no_object(model):
    features, arrays = draw(50, 1)[0], model.to_arrays()
    np.testing.assert_equal(
        vars(type(model).from_arrays(arrays).classify(features)), vars(model.classify(features))
    )
    assert max(len(array) for name, array in arrays.items() if array.ndim > 1) < 100


@pytest.mark.parametrize("name", ["prototypes/positions", "prototypes/codes", "scatter/means"])
def test_a_damaged_array_is_named(model, name):
    arrays = model.to_arrays()
    with pytest.raises(ValueError, match="prototypes/|" + name):
        type(model).from_arrays(arrays | {name: arrays[name][1:]})


def test_hlvq_keeps_the_estimators_answers():
    features, codes = draw(300, 0)
    values = np.hstack([features["signal"], 50 * features["noise"]])
    prototypes = train_hlvq(Lesson(values, codes, [slice(0, 6), slice(6, 26)], None, 0))
    expected = HLVQ(components=(6, 20), random_state=0).fit(values, codes).predict(values)
    np.testing.assert_array_equal(prototypes.nearest(values)[0].argmin(axis=1), expected)


def test_hlvq_changes_only_unreliable_answers_and_gains():
    features, codes, samples = draw_samples(0, 0.5, count=60, size=60)
    model, _ = fit(features, codes, samples, samples, method="hlvq")
    features, codes, samples = draw_samples(1, 0.5, size=60)
    first = model.classify(features).probabilities
    second, reliable = model.apply_context(first, samples), first.max(axis=1) >= 0.8
    np.testing.assert_array_equal(second[reliable], first[reliable])
    assert np.mean(second.argmax(axis=1) == codes) > np.mean(first.argmax(axis=1) == codes) + 0.03


@pytest.mark.parametrize(
    ("sure", "changed"), [([0] * 6 + [1], True), ([0] * 7, False), ([0, 0, 0, 1], False)]
)
def test_the_papers_context_takes_five_reliable_answers_of_two_classes(sure, changed):
    stage = ContextStage(np.full(2, 0.5), np.eye(2), 1.0, 0.5, reliability=0.8)
    first = np.vstack([np.eye(2)[sure], [0.45, 0.55]])
    assert (stage(first, np.zeros(len(first), int))[-1].argmax() == 0) == changed


def test_gmlvq_needs_its_training_for_classes_that_differ_in_spread(monkeypatch):
    codes = np.arange(2000) % 2
    widths = np.where(codes[:, None] == np.arange(10) % 2, 1.6, 1)
    values = (np.random.default_rng(0).normal(size=(2000, 10)) * widths).astype(np.float32)

    def accuracy():
        model, _ = fit({"x": values[:600]}, codes[:600], method="gmlvq", prototypes_per_class=1)
        return np.mean(answers(model, {"x": values[600:]}) == codes[600:])

    assert accuracy() > 0.8
    monkeypatch.setattr(local_gmlvq, "descend", lambda *_: None)
    assert accuracy() < 0.6


def test_gmlvqs_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    start = Parameters(
        rng.normal(size=(3, 2, 5)), np.eye(3) + rng.normal(size=(3, 3, 3)) / 5, rng.normal(size=3) / 10
    )
    data = np.array([[1, 1], [1, 0], [1, 1]], bool), rng.normal(size=(20, 5)), np.arange(20) % 3
    for name, values in start._asdict().items():

        def cost(flat, name=name, shape=values.shape):
            return cost_and_gradients(start._replace(**{name: flat.reshape(shape)}), *data)[0]

        gradient = getattr(cost_and_gradients(start, *data)[1], name)
        np.testing.assert_allclose(gradient.ravel(), approx_fprime(values.ravel(), cost, 1e-7), atol=1e-3)


def test_applying_a_model_loads_no_heavy_library():
    code = "import sys, lvqscope.models.lvq_classifier.model; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "numba", "pandas"} & set(loaded.split())
