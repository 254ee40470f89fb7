import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.fractions import estimate_fractions


class World:
    """Gaussian classes `separation` apart and their ideal classifier. Each sample is shifted by `drift`."""

    def __init__(self, classes=2, separation=2.8, drift=0.0, seed=0):
        self.classes, self.drift = classes, drift
        self.centres = np.eye(classes) * separation / np.sqrt(2)
        self.rng = np.random.default_rng(seed)

    def probabilities(self, labels, samples):
        shifts = self.rng.normal(0, self.drift, (samples.max() + 1, self.classes))
        points = self.centres[labels] + shifts[samples] + self.rng.normal(size=(len(labels), self.classes))
        return softmax(points @ self.centres, axis=1)

    def labelled(self, count):
        labels, samples = self.rng.integers(self.classes, size=count), self.rng.integers(12, size=count)
        return self.probabilities(labels, samples), labels, samples

    def errors(self, count=1000):
        probabilities, labels, samples = self.labelled(count)
        return ErrorModel.fit(probabilities, labels, samples, np.ones(count, bool), probabilities)

    def objects(self, counts):
        """The probabilities and samples of objects with these true (samples, classes) counts."""
        samples, labels = np.divmod(np.repeat(np.arange(np.size(counts)), np.ravel(counts)), self.classes)
        return self.probabilities(labels, samples), samples

    def estimate(self, counts, errors):
        return estimate_fractions(*self.objects(counts), errors, np.ones(self.classes, bool))

    def lopsided_counts(self, size, samples=25):
        return self.rng.multinomial(
            size, self.rng.dirichlet(np.full(self.classes, 1 / self.classes), samples)
        )


@pytest.mark.parametrize(
    ("world", "labels", "size", "widest"),
    [
        pytest.param({}, 1000, 100, 0.15, id="ordinary"),
        pytest.param({}, 1000, 1, 1, id="one object"),
        pytest.param({}, 1000, 10_000, 0.1, id="large samples"),
        pytest.param({}, 30, 200, 0.3, id="few labels"),
        pytest.param({"drift": 0.3}, 1000, 200, 0.3, id="errors vary between samples"),
        pytest.param({"separation": 1}, 500, 200, 0.6, id="weak classifier"),
        pytest.param({"classes": 25, "separation": 4.5}, 1000, 50, 0.2, id="many classes"),
    ],
)
def test_intervals_cover_shifted_mixes_without_being_wide(world, labels, size, widest):
    covered, widths = [], []
    for seed in range(12):
        case = World(**world, seed=seed)
        counts = case.lopsided_counts(size)
        _, low, high = case.estimate(counts, case.errors(labels))
        covered.extend(((low <= counts / size) & (counts / size <= high))[counts > 0])
        widths.extend((high - low)[counts > 0])
    assert np.mean(covered) >= 0.9
    assert np.mean(widths) <= widest


@pytest.mark.parametrize("classes", [2, 12])
def test_the_correction_halves_the_error_of_counting(classes):
    world = World(classes)
    counts = world.lopsided_counts(1000)
    probabilities, samples = world.objects(counts)
    fraction, _, _ = estimate_fractions(probabilities, samples, world.errors(3000), np.ones(classes, bool))
    answered = np.zeros_like(counts)
    np.add.at(answered, (samples, probabilities.argmax(axis=1)), 1)
    assert np.abs(fraction * 1000 - counts).mean() < np.abs(answered - counts).mean() / 2


def test_a_pure_sample_reaches_exactly_0_and_1():
    world = World()
    _, low, high = world.estimate([[100_000, 0]], world.errors())
    assert (high[0, 0], low[0, 1]) == (1, 0)
    assert low[0, 0] > 0.9


def test_a_classifier_that_guesses_confidently_gets_the_whole_range():
    world = World(classes=6)
    probabilities, labels, samples = world.labelled(300)
    errors = ErrorModel.fit(probabilities, world.rng.permutation(labels), samples, labels >= 0, probabilities)
    _, low, high = world.estimate([[500] * 6], errors)
    assert (high - low).min() > 0.95


def test_a_flawless_classifier_gives_the_counts():
    world = World(classes=3, separation=30)
    fraction, low, high = world.estimate([[10, 30, 0]], world.errors())
    np.testing.assert_allclose([fraction[0], low[0], high[0]], [[0.25, 0.75, 0]] * 3, atol=0.03)


def test_an_uncounted_class_is_left_out_of_the_total():
    world = World(classes=3, separation=4)
    counted = np.array([True, False, True])
    objects = world.objects([[100, 600, 300], [0, 50, 0]])
    fraction, low, high = estimate_fractions(*objects, world.errors(3000), counted)
    np.testing.assert_allclose(fraction[0], [0.25, 0, 0.75], atol=0.03)
    assert 0.15 < low[0, 0] <= 0.25 <= high[0, 0] < 0.35
    assert (low[1].tolist(), high[1].tolist()) == ([0, 0, 0], [1, 0, 1])


def test_the_only_counted_class_is_all_of_a_sample():
    world = World(separation=4)
    results = estimate_fractions(*world.objects([[80, 20]]), world.errors(), np.array([True, False]))
    assert [result[0, 0] for result in results] == [1, 1, 1]


def test_a_class_with_one_label_leaves_the_others_usable():
    world = World(classes=3, separation=4)
    labels = np.array([0, 1] * 200 + [2])
    samples = np.arange(len(labels)) % 11
    probabilities = world.probabilities(labels, samples) * [1, 1, 0]  # held out, it could not be learned
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    errors = ErrorModel.fit(probabilities, labels, samples, labels >= 0, probabilities)
    _, low, high = world.estimate([[60, 140, 0]], errors)
    assert 0.1 < low[0, 0] <= 0.3 <= high[0, 0] < 0.45


def test_labels_picked_for_being_hard_do_not_inflate_the_confusions():
    world = World()
    pool, labels, samples = world.labelled(3000)
    rows = np.concatenate([np.arange(30), 30 + np.argsort(pool[30:].max(axis=1))[:300]])
    errors = ErrorModel.fit(pool[rows], labels[rows], samples[rows], rows < 30, pool)
    assert world.estimate([[400, 1600]], errors)[0][0, 0] == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(("separation", "expected"), [(0, 1.0), (4, 0.2)])
def test_context_decides_only_between_classes_that_look_alike(separation, expected):
    world = World(separation=separation)
    objects, says_first_class = world.objects([[4, 16]]), np.zeros(20, int)
    fraction, _, _ = estimate_fractions(*objects, world.errors(), np.ones(2, bool), says_first_class)
    assert fraction[0, 0] == pytest.approx(expected, abs=0.1)


def test_variation_between_samples_is_measured():
    steady, drifting = (World(drift=drift).errors(6000).variation for drift in (0, 0.4))
    assert steady.max() < 0.005 and drifting.min() > 0.03


def test_a_samples_result_does_not_depend_on_the_others():
    world = World(classes=25, separation=4)
    errors, counted = world.errors(), np.ones(25, bool)
    probabilities, samples = world.objects(world.lopsided_counts(20, samples=400))
    together = estimate_fractions(probabilities, samples, errors, counted)
    alone = estimate_fractions(probabilities[samples == 399], np.zeros(20, int), errors, counted)
    np.testing.assert_allclose(np.array(together)[:, 399], np.array(alone)[:, 0], atol=1e-9)


@given(st.integers(2, 6), st.integers(1, 60), st.sampled_from([0, 2, 100]), st.floats(0, 1), st.booleans())
def test_results_are_ordered_fractions_whatever_the_labels(
    classes, count, separation, random_share, all_count
):
    world = World(classes, separation)
    probabilities, labels, samples = world.labelled(count)
    errors = ErrorModel.fit(
        probabilities, labels, samples, world.rng.random(count) < random_share, probabilities
    )
    counted = (np.arange(classes) > 0) | all_count
    counts = world.lopsided_counts([1, 0, 7, 300], samples=4)
    fraction, low, high = estimate_fractions(
        *world.objects(counts), ErrorModel.from_arrays(errors.to_arrays()), counted
    )
    assert np.all((low >= 0) & (low <= fraction) & (fraction <= high) & (high <= 1))
    np.testing.assert_allclose(fraction.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("support", np.ones(3)),
        ("confusions", np.ones((2, 6))),
        ("variation", [0.1, np.nan]),
        ("support", None),
    ],
)
def test_damaged_arrays_are_refused(name, value):
    arrays = World().errors().to_arrays() | {name: value}
    with pytest.raises(ValueError, match="error model"):
        ErrorModel.from_arrays({key: array for key, array in arrays.items() if array is not None})
