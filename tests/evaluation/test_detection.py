from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from lvqscope.core.detection import Detection, Mark
from lvqscope.evaluation.detection import Tally, at_border, match_marks, tally


def found_at(x, y):
    return Detection(x, y, 10, 10, 0, np.zeros((64, 2), np.float32))


@pytest.mark.parametrize("seed", range(5))
def test_matching_agrees_with_a_dense_assignment(seed):
    marked, detected = np.random.default_rng(seed).uniform(0, 100, (2, 80, 2))
    distances = cdist(marked, detected[:70])
    rows, columns = linear_sum_assignment(np.where(distances <= 10, distances, 1e9))
    expected = distances[rows, columns][distances[rows, columns] <= 10]

    matches = match_marks([Mark(*xy) for xy in marked], [found_at(*xy) for xy in detected[:70]], 20)

    paired = np.flatnonzero(matches >= 0)
    assert len(set(matches[paired])) == len(paired) == len(expected)
    assert distances[paired, matches[paired]].sum() == pytest.approx(expected.sum(), abs=0.05)


def test_a_mark_with_a_size_reaches_as_far_as_that():
    square = np.array([(270, -30), (330, -30), (330, 30), (270, 30)])
    marks = [Mark(0, 0), Mark(100, 0, box=(60, 20)), Mark(200, 0, box=(8, 8)), Mark(300, 0, outline=square)]
    detections = [found_at(x, 0) for x in (325, 207, 125, 25)]
    assert match_marks(marks, detections, 20).tolist() == [-1, 2, -1, 0]


def test_a_dense_frame_needs_no_matrix_of_all_pairs():
    grid = np.mgrid[:200, :200].reshape(2, -1).T * 8.0
    matches = match_marks([Mark(*xy) for xy in grid], [found_at(*xy) for xy in grid[::-1] + 1], 20)
    assert matches.tolist() == list(range(len(grid)))[::-1]


def test_the_border_and_rejected_objects_count_neither_way():
    marks = [Mark(50, 50), Mark(150, 50), Mark(5, 50), Mark(100, 92)]
    detections = [found_at(52, 50), replace(found_at(150, 50), reason="any"), found_at(100, 88)]
    detections += [found_at(100, 30), found_at(120, 30), found_at(195, 50)]
    assert tally(marks, detections, 20, (100, 200)) == Tally(hits=1, misses=1, extras=2)
    assert at_border(np.array([(150, 50), (50, 95)]), 20, (100, 200, 3)).tolist() == [False, True]


def test_empty_frames_and_sums():
    total = tally([], [found_at(50, 50)], 20, (100, 100)) + tally([Mark(50, 50)], [], 20, (100, 100))
    total += Tally(hits=6, misses=1, extras=3)
    assert (total.precision, total.recall, total.f1) == pytest.approx((0.6, 0.75, 2 / 3))
    assert Tally().f1 == 0
