import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from lvqscope.quantify.class_counts import ClassCounts, estimate_counts
from lvqscope.quantify.error_model import ErrorModel
from lvqscope.quantify.fractions import fractions_of
from tests.quantify.world import World


@pytest.mark.parametrize(
    ("world", "labels", "size", "widest"),
    [
        pytest.param({}, 1000, 100, 0.12, id="ordinary"),
        pytest.param({}, 1000, 1, 1, id="one object"),
        pytest.param({}, 1000, 10_000, 0.09, id="large samples"),
        pytest.param({}, 30, 200, 0.35, id="few labels"),
        pytest.param({"drift": 0.3}, 1000, 200, 0.2, id="errors vary between samples"),
        pytest.param({"separation": 1}, 500, 200, 0.4, id="weak classifier"),
        pytest.param({"classes": 25, "separation": 4.5}, 1000, 50, 0.12, id="many classes"),
    ],
)
def test_intervals_cover_shifted_mixes_without_being_wide(world, labels, size, widest):
    covered, widths = [], []
    for seed in range(12):
        case = World(**world, seed=seed)
        errors = case.errors(labels)
        for counts in case.lopsided_counts(size, samples=12):
            _, low, high, *_ = case.fractions(counts, errors)
            covered.extend(((low - 1e-9 <= counts / size) & (counts / size <= high + 1e-9))[counts > 0])
            widths.extend((high - low)[counts > 0])
    assert np.mean(covered) >= 0.9
    assert np.mean(widths) <= widest


def errors_of_both(world, samples, errors):
    """The mean absolute error of the corrected counts, and of counting predictions."""
    both = []
    for counts in samples:
        probabilities = world.sample(counts)
        best = estimate_counts(probabilities, errors, np.zeros(world.classes)).best
        plain = np.bincount(probabilities.argmax(axis=1), minlength=world.classes)
        both.append(np.abs([best - counts, plain - counts]).mean(axis=1))
    return np.mean(both, axis=0)


@pytest.mark.parametrize("classes", [2, 12])
def test_the_correction_halves_the_error_of_counting(classes):
    world = World(classes)
    corrected, plain = errors_of_both(world, world.lopsided_counts(1000), world.errors(3000))
    assert corrected < plain / 2


def test_a_noisy_correction_costs_little_where_counting_is_right():
    results = []
    for seed in range(30):
        world = World(separation=1.5, seed=seed)
        results.append(errors_of_both(world, [[100, 100]] * 5, world.errors(60)))
    corrected, plain = np.mean(results, axis=0)
    assert corrected < 1.5 * plain


def test_a_drifted_sample_is_only_counted_and_gets_a_wider_interval():
    world = World(separation=2)
    errors, probabilities = world.errors(), world.sample([20, 380])
    steady, drifted = (estimate_counts(probabilities, errors, np.zeros(2), drift=drift) for drift in (0, 1.5))
    assert steady.best[0] < 40 < drifted.best[0] == (probabilities.argmax(axis=1) == 0).sum()
    assert drifted.covariance[0, 0] > 2 * steady.covariance[0, 0]


def test_a_pure_sample_reaches_exactly_0_and_1():
    world = World()
    _, low, high, *_ = world.fractions([100_000, 0], world.errors())
    assert (high[0], low[1]) == (1, 0)
    assert low[0] > 0.92


def test_a_classifier_that_guesses_confidently_gets_wide_intervals():
    world = World(classes=3)
    probabilities, labels, samples = world.labelled(300)
    errors = ErrorModel.fit(probabilities, world.rng.permutation(labels), samples, labels >= 0, probabilities)
    _, low, high, *_ = world.fractions([500] * 3, errors)
    assert (high - low).min() > 0.3


def test_a_flawless_classifier_gives_the_counts():
    world = World(classes=3, separation=30)
    fraction, low, high, *_ = world.fractions([10, 30, 0], world.errors())
    assert fraction.tolist() == [0.25, 0.75, 0]
    np.testing.assert_allclose([low, high], [fraction] * 2, atol=0.03)


def test_an_uncounted_class_is_left_out_of_the_total():
    world = World(classes=3, separation=4)
    fraction, low, high, *_ = world.fractions([100, 600, 300], world.errors(3000), [True, False, True])
    np.testing.assert_allclose(fraction, [0.25, np.nan, 0.75], atol=0.03)
    assert 0.18 < low[0] <= 0.25 <= high[0] < 0.32


@pytest.mark.parametrize("size", [10, 50, 1000])
def test_a_sample_of_nothing_but_uncounted_objects_has_no_share(size):
    world = World(classes=3, separation=3.5)
    assert np.isnan(world.fractions([0, size, 0], world.errors(), [True, False, True])).all()


def test_the_only_counted_class_is_all_of_a_sample():
    world = World(separation=4)
    assert [values[0] for values in world.fractions([80, 20], world.errors(), [True, False])] == [1] * 5


@pytest.mark.parametrize(("damaged", "size"), [(12, 18), (0, 200), (37, 400)])
def test_hand_counts_are_exact_and_the_whole_sample_gets_wilsons_interval(damaged, size):
    result = fractions_of(ClassCounts.exactly(np.array([damaged, size - damaged], float)), np.ones(2, bool))
    wilson = binomtest(damaged, size).proportion_ci(method="wilson")
    assert [values[0] for values in result] == pytest.approx([damaged / size] * 3 + [*wilson], abs=1e-4)


def test_the_whole_interval_covers_the_share_that_the_objects_were_drawn_from():
    world = World()
    errors = world.errors()
    results = [world.fractions(counts, errors) for counts in world.rng.multinomial(150, [0.3, 0.7], 200)]
    assert 0.93 <= np.mean([one.whole_low[0] <= 0.3 <= one.whole_high[0] for one in results]) <= 0.995
    assert np.mean([one.low[0] <= 0.3 <= one.high[0] for one in results]) < 0.9


def test_without_trust_only_the_labels_bound_a_share():
    world = World()
    counts = ClassCounts.exactly(np.array([10.0, 30.0])) + world.counts([30, 30], world.errors())
    _, low, high, *_ = fractions_of(counts, np.ones(2, bool), trusted=False)
    np.testing.assert_allclose([low, high], [[0.1, 0.3], [0.7, 0.9]], atol=1e-6)


def test_labels_picked_for_being_hard_do_not_inflate_the_confusions():
    world = World()
    pool, labels, samples = world.labelled(3000)
    rows = np.concatenate([np.arange(30), 30 + np.argsort(pool[30:].max(axis=1))[:300]])
    errors = ErrorModel.fit(pool[rows], labels[rows], samples[rows], rows < 30, pool)
    assert world.fractions([400, 1600], errors).fraction[0] == pytest.approx(0.2, abs=0.035)


@pytest.mark.parametrize(("separation", "expected"), [(0, 1.0), (4, 0.2)])
def test_context_decides_only_between_classes_that_look_alike(separation, expected):
    world = World(separation=separation)
    fractions = world.fractions([4, 16], world.errors(), with_context=np.zeros(20, int))
    assert fractions.fraction[0] == pytest.approx(expected, abs=0.1)


def test_variation_between_samples_is_measured():
    steady, drifting = (World(drift=drift).errors(6000).variation for drift in (0, 0.4))
    assert steady.max() < 0.005 and drifting.min() > 0.03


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
    for counts in world.lopsided_counts([1, 7, 300], samples=3):
        results = np.array(world.fractions(counts, ErrorModel.from_arrays(errors.to_arrays()), counted))
        fraction, low, high, whole_low, whole_high = results[:, counted]
        if all_count or not np.isnan(results).all():
            assert (
                np.diff([0 * low, whole_low, low, fraction, high, whole_high, 0 * low + 1], axis=0).min()
                > -1e-9
            )
            assert fraction.sum() == pytest.approx(1)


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


def test_a_distinct_rare_class_is_not_sought_among_two_look_alikes():
    """The classifier never errs on it, but leaves it 3% in every other object."""
    rng = np.random.default_rng(0)

    def drawn(counts):
        labels = np.repeat(range(3), counts)
        first = rng.beta(*np.where(labels == 0, [[3], [2]], [[2], [3]]))
        alike = np.column_stack([0.97 * first, 0.97 * (1 - first), np.full(len(labels), 0.03)])
        return np.where(labels[:, None] == 2, [0.02, 0.02, 0.96], alike), labels

    probabilities, labels = drawn([110, 110, 15])
    errors = ErrorModel.fit(probabilities, labels, 0 * labels, labels >= 0, probabilities)
    assert estimate_counts(drawn([700, 700, 100])[0], errors, np.zeros(3)).best[2] == pytest.approx(
        100, abs=4
    )
