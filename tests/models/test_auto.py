"""`auto` gives GMLVQ unless the kernel is clearly better on the inner folds."""

import numpy as np
import pytest

from lvqscope.models.auto import may_win
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import TrainingData
from lvqscope.models.kernel.first_stage import HeldOutMaps
from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.table import classifier_name


def overlapping_clouds(points):
    labels = points[:, 0] > 0
    return labels, points[:, 1:] + 0.55 * labels[:, None]


def chessboard(points):
    return np.floor(1.2 * points[:, :2]).sum(axis=1) % 2 == 0, points[:, :2]


@pytest.mark.parametrize(("draw", "expected"), [(overlapping_clouds, "gmlvq"), (chessboard, "kernel")])
def test_the_choice(draw, expected):
    labels, columns = draw(np.random.default_rng(0).normal(size=(700, 40)).astype(np.float32))
    data = TrainingData({"table": columns}, labels.astype(str), np.arange(len(labels)), None, {})
    chosen, held_out = fit_classifier(data, ClassifierSettings(), 0)
    assert classifier_name(chosen) == expected
    assert np.array_equal(held_out, fit_classifier(data, ClassifierSettings(method=expected), 0)[1])


def test_a_hopeless_kernel_is_dropped_before_its_last_fold(monkeypatch):
    fitted, fit_next_fold = [], HeldOutMaps.fit_next_fold
    monkeypatch.setattr(HeldOutMaps, "fit_next_fold", lambda maps: fitted.append(fit_next_fold(maps)))
    labels, columns = overlapping_clouds(np.random.default_rng(0).normal(size=(700, 40)).astype(np.float32))
    data = TrainingData({"table": columns}, labels.astype(str), np.arange(len(labels)), None, {})
    fit_classifier(data, ClassifierSettings(), 0)
    assert 1 <= len(fitted) < 5


def test_few_trials_that_would_be_won_are_ended_early():
    draws = np.random.default_rng(0).choice([-1, 0, 1], size=(500, 1000), p=[0.035, 0.9, 0.065])
    won = [gains for gains in draws if gains.sum() >= 2 * np.sqrt(np.abs(gains).sum())]
    kept = [all(may_win(gains[:seen], 1000) for seen in range(200, 1001, 200)) for gains in won]
    assert np.mean(kept) > 0.93
    assert not may_win(np.repeat([-1, 0, 1], [12, 180, 8]), 1000)
