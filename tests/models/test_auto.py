"""`auto` gives GMLVQ unless the kernel is clearly better on the inner folds."""

import numpy as np
import pytest

from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import TrainingData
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
