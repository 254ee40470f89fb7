from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import binomtest

from lvqscope.models.settings import ClassifierSettings
from lvqscope.models.table import classifier_name
from lvqscope.ui.page.gallery import Answer
from lvqscope.ui.page.progress import estimate_accuracy, estimate_gain
from lvqscope.ui.page.selection import Selector
from lvqscope.ui.page.varied import representatives


def clouds(size, centres, spread=1.0):
    rng = np.random.default_rng(0)
    codes = rng.integers(len(centres), size=size)
    points = np.array(centres)[codes] + spread * rng.standard_normal((size, len(centres[0])))
    return points.astype(np.float32), codes.astype(str)


def selector_for(points):
    return Selector(lambda rows: {"points": points[rows]}, len(points), ClassifierSettings(), seed=0)


def replay(selector, labels, count, refit_every=5):
    answers = {}
    while len(answers) < count:
        row, chosen = selector.pick(answers)
        answers[row] = Answer(labels[row], chosen)
        if len(answers) % refit_every == 0:
            selector.refit(answers)
    return answers


def test_the_varied_start_finds_twelve_classes_in_half_the_labels_that_chance_needs():
    points, labels = clouds(400, np.random.default_rng(1).standard_normal((12, 20)), spread=0.2)
    answers = replay(selector_for(points), labels, 18, refit_every=2)
    assert len({answer.label for answer in answers.values() if answer.chosen == "varied"}) == 12


def test_uncertain_objects_lie_near_the_border():
    points, labels = clouds(400, [(-2, 0), (2, 0)])
    answers = replay(selector_for(points), labels, 40)
    uncertain = [row for row, answer in answers.items() if answer.chosen == "uncertain"]
    assert len(uncertain) > 20
    assert np.median(np.abs(points[uncertain, 0])) < 0.4 * np.median(np.abs(points[:, 0]))


def test_the_random_objects_do_not_depend_on_the_labels():
    points, labels = clouds(200, [(-1, 0), (1, 0)])
    drawn = [
        [
            row
            for row, answer in replay(selector_for(points), given, 100, 25).items()
            if answer.chosen == "random"
        ]
        for given in (labels, (points[:, 1] > 0).astype(str))
    ]
    assert drawn[0] == drawn[1]
    assert len(drawn[0]) == 9


@pytest.mark.parametrize("size", [1, 2, 30])
def test_every_object_is_offered_in_the_end_even_if_all_look_the_same(size):
    selector = selector_for(np.ones((size, 3), np.float32))
    answers = replay(selector, np.array(["a", "b"] * size), size)
    assert sorted(answers) == list(range(size))
    assert selector.pick(answers) is None


def test_a_large_gallery_is_swept_whole_but_never_read_at_once():
    points, labels = clouds(12_000, [(-2, 0), (2, 0)])
    reads = []
    selector = Selector(
        lambda rows: reads.append(rows) or {"points": points[rows]}, len(points), ClassifierSettings(), seed=0
    )
    replay(selector, labels, 30)
    assert max(map(len, reads)) <= 2_010
    assert len(np.unique(np.concatenate(reads))) == len(points)


def test_a_lone_outlier_is_not_among_the_representatives():
    points = np.array([0, 1, 2, 3, 4] * 9 + [20, 21, 22] * 9 + [35])[:, None]
    chosen = representatives(cdist(points, points, "sqeuclidean"), np.ones(len(points), bool), 3)
    assert 35 not in points[chosen]
    assert 21 in points[chosen]


def refitted(points, labels, chosen):
    selector = selector_for(points)
    answers = {row: Answer(labels[row], reason) for row, reason in enumerate(chosen)}
    selector.refit(answers)
    return selector, answers


def test_accuracy_counts_only_the_random_labels():
    points, labels = clouds(100, [(-9, 0), (9, 0)])
    labels[[0, 1, 50, 51, 52]] = np.where(labels[[0, 1, 50, 51, 52]] == "0", "1", "0")
    selector, answers = refitted(points, labels, ["random"] * 20 + ["uncertain"] * 80)
    accuracy = estimate_accuracy(selector.refitter, answers)
    assert (accuracy.share, accuracy.tested) == (0.9, 20)
    assert (accuracy.low, accuracy.high) == pytest.approx(tuple(binomtest(18, 20).proportion_ci()))


def test_labels_that_can_only_be_memorised_score_at_chance():
    points, labels = clouds(100, np.zeros((2, 60)))
    selector, answers = refitted(points, labels, ["random"] * 100)
    assert estimate_accuracy(selector.refitter, answers).share < 0.65


def test_more_labels_stop_helping_once_the_classes_are_told_apart():
    points, labels = clouds(400, [(-4, 0), (4, 0)])
    assert estimate_gain(*refitted(points, labels, ["varied"] * 90)).enough


def test_a_class_found_lately_shows_as_its_share_of_the_gallery():
    points, labels = clouds(400, 8 * np.eye(3))
    order = np.concatenate([np.flatnonzero(labels != "2")[:60], np.arange(300, 400), np.arange(150, 300)])
    gain = estimate_gain(*refitted(points[order], labels[order], ["varied"] * 90))
    assert not gain.enough
    assert gain.share == pytest.approx(Counter(labels[order][90:])["2"] / 220, abs=0.05)


@pytest.mark.parametrize(("method", "fitted"), [("auto", "gmlvq"), ("active_lvq", "active_lvq")])
def test_the_page_asks_the_configured_method(method, fitted):
    points = np.random.default_rng(0).normal(size=(60, 3)).astype(np.float32)
    selector = Selector(lambda rows: {"points": points[rows]}, 60, ClassifierSettings(method=method), seed=0)
    selector.refit({row: Answer("ab"[int(points[row, 0] > 0)], "random") for row in range(20)})
    assert classifier_name(selector.opinion.model) == fitted
