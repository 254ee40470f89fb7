import numpy as np
import pytest

from lvqscope.core.names import NOT_AN_OBJECT
from lvqscope.evaluation.wrong_labels import forgotten_marks, likely_wrong


def two_classes(first):
    return np.column_stack([first, 1 - np.array(first)])


def test_contradicted_labels_come_most_suspect_first():
    probabilities = two_classes([0.9, 0.9, 0.2, 0.1, 0.1, 0.99])
    assert likely_wrong(probabilities, np.array([0, 0, 0, 1, 1, 1])).tolist() == [5, 2]


def test_an_object_near_the_border_is_not_suspect():
    probabilities = two_classes([0.9, 0.9, 0.45, 0.1, 0.1])
    assert likely_wrong(probabilities, np.array([0, 0, 0, 1, 1])).size == 0


def test_a_model_that_is_unsure_of_everything_suspects_nothing():
    assert likely_wrong(two_classes([0.6, 0.4, 0.6, 0.4]), np.array([0, 0, 1, 1])).size == 0


def test_unlabelled_rows_are_passed_over_but_keep_their_numbers():
    probabilities = two_classes([0.99, 0.9, 0.1, 0.01])
    assert likely_wrong(probabilities, np.array([-1, 0, 1, 0])).tolist() == [3]


def test_no_labels_give_no_suspects():
    assert likely_wrong(np.empty((3, 0)), np.full(3, -1)).size == 0


def test_most_flipped_labels_are_found_and_few_others():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=2000)
    measurement = rng.normal(4 * truth - 2)
    probabilities = two_classes(1 / (1 + np.exp(4 * measurement)))
    flipped = rng.random(truth.size) < 0.05
    found = likely_wrong(probabilities, truth ^ flipped)
    assert flipped[found].mean() > 0.9
    assert flipped[found].sum() > 0.8 * flipped.sum()


@pytest.mark.parametrize(
    ("real", "debris", "picked", "dropped"),
    [(8, 4, False, 8), (8, 0, False, 5), (8, 40, False, 0), (8, 4, True, 0)],
)
def test_many_non_objects_that_look_real_are_taken_for_forgotten_marks(real, debris, picked, dropped):
    labels = np.array([NOT_AN_OBJECT] * (real + debris) + ["oak"] * 20)
    as_debris = np.repeat([0.02, 0.7, 0.01], [real, debris, 20])
    probabilities, classes = np.column_stack([as_debris, 1 - as_debris]), np.array([NOT_AN_OBJECT, "oak"])
    forgotten = forgotten_marks(labels, np.full(len(labels), not picked), classes, probabilities)
    assert forgotten.sum() == forgotten[:real].sum() == dropped
