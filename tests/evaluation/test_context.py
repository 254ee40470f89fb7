import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from lvqscope.core.metrics import calibration_error
from lvqscope.evaluation.base_answers import (
    base_answers_from,
    held_out_base_answers,
    reestimate_priors,
    threshold_for,
)
from lvqscope.evaluation.comparison import borrowed_frequencies
from lvqscope.models.lvq.discriminant import HierarchicalDiscriminant


def clouds(count, columns, classes, spread, seed=0):
    rng = np.random.default_rng(seed)
    codes = rng.integers(classes, size=count)
    noise = rng.normal(size=(count, columns)) * np.linspace(0.5, 2, columns)
    return (spread * rng.normal(size=(classes, columns)))[codes] + noise, codes


def test_with_one_covariance_the_tree_gives_the_probabilities_of_plain_lda():
    features, codes = clouds(20_000, 4, 5, spread=1)
    ours = np.exp(HierarchicalDiscriminant(5).fit(features, codes).predict_log_proba(features))
    assert ours.sum(axis=1) == pytest.approx(1)
    assert (
        np.abs(ours - LinearDiscriminantAnalysis().fit(features, codes).predict_proba(features)).mean()
        < 0.003
    )


def test_a_class_absent_from_training_has_no_probability():
    features, codes = clouds(60, 3, 2, spread=3)
    probabilities = np.exp(HierarchicalDiscriminant(3).fit(features, 2 * codes).predict_log_proba(features))
    assert not probabilities[:, 1].any()
    assert (probabilities.argmax(axis=1) == 2 * codes).mean() > 0.9


def test_reliabilities_are_calibrated_where_the_discriminant_overfits():
    # 300 training objects pin an accuracy down to about 0.03, so one draw alone says little.
    rows, errors = np.arange(2300), []
    for seed in range(8):
        features, codes = clouds(2300, 150, 3, spread=0.12, seed=seed)
        context = held_out_base_answers(features, codes, rows // 30, rows, rows < 300, 3, 0.8, None, seed=0)
        raw = np.exp(HierarchicalDiscriminant(3).fit(features[:300], codes[:300]).predict_log_proba(features))
        right = (context.predicted == codes)[300:]
        errors.append([calibration_error(p.max(axis=1)[300:], right) for p in (context.probabilities, raw)])
    calibrated, uncalibrated = np.mean(errors, axis=0)
    assert calibrated < 0.06 < 0.15 < uncalibrated


def test_frequencies_count_reliable_objects_only():
    sure = np.eye(2)[[0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]]
    probabilities = np.vstack([sure, [[0.3, 0.7]]])
    context = base_answers_from(probabilities, np.array([0] * 5 + [1] * 5 + [2, 2, 0]), reliability=0.8)
    assert context.frequencies.tolist() == [[0.8, 0.2], [1, 0], [0.5, 0.5]]
    assert context.usable.tolist() == [True, False, False]  # one class only; fewer than five objects


def test_the_threshold_is_the_lowest_that_gives_the_wanted_precision():
    sureness = np.array([0.99, 0.9, 0.8, 0.7, 0.6])
    probabilities, codes = np.column_stack([sureness, 1 - sureness]), np.array([0, 0, 1, 0, 1])
    assert [threshold_for(precision, probabilities, codes) for precision in (0.9, 0.75, 0.5)] == [
        0.9,
        0.7,
        0.6,
    ]


def test_em_finds_a_samples_own_mix():
    rng = np.random.default_rng(0)
    values = rng.normal(size=20_000) + np.where(rng.random(20_000) < 0.1, 1, -1)
    second = 1 / (1 + np.exp(-2 * values))
    adapted = reestimate_priors(
        np.column_stack([1 - second, second]), np.zeros(20_000, int), np.array([0.5, 0.5])
    )
    assert adapted[:, 1].mean() == pytest.approx(0.1, abs=0.01)


def test_no_sample_keeps_its_own_context_in_the_control():
    codes = np.concatenate([[0] * 5 + [1] * ones for ones in range(1, 7)])
    context = base_answers_from(np.eye(2)[codes], np.repeat(np.arange(6), np.arange(6, 12)), 0.8)
    borrowed = borrowed_frequencies(context, seed=0)
    assert (borrowed != context.frequencies).all()
    assert sorted(borrowed[:, 0]) == sorted(context.frequencies[:, 0])
