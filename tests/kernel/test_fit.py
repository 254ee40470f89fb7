"""The classifier as its callers see it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from lvqscope.core.errors import InputError
from lvqscope.core.metrics import calibration_error
from lvqscope.models.fit import fit_classifier
from lvqscope.models.interface import TrainingData
from lvqscope.models.kernel.model import KernelClassifier
from lvqscope.models.scaling import Scaler
from lvqscope.models.settings import MOST_CLASSES, ClassifierSettings


def fit(features, codes, groups=None, samples=None, pictures=None, seed=0, **settings):
    groups = np.arange(len(codes)) if groups is None else groups
    labels = np.where(codes < 0, "", codes.astype(str))
    data = TrainingData(features, labels, groups, samples, pictures or {})
    return fit_classifier(data, ClassifierSettings(**settings), seed)


def answers(model, features):
    return model.classes[model.classify(features).probabilities.argmax(axis=1)].astype(int)


def clouds(codes, rng, apart=2.5):
    """Class c is shifted along column c of the component "signal"; the component "noise" says nothing."""
    signal = rng.normal(size=(len(codes), 6)) + apart * np.eye(6)[codes]
    return {
        "signal": signal.astype(np.float32),
        "noise": rng.normal(size=(len(codes), 20)).astype(np.float32),
    }


def draw(count, seed, shares=(1 / 3,) * 3, apart=2.5):
    rng = np.random.default_rng(seed)
    codes = rng.choice(len(shares), count, p=shares)
    return clouds(codes, rng, apart), codes


def draw_samples(seed, concentration, count=40, size=20):
    """Samples of look-alike classes. A low concentration gives each sample a mix of its own."""
    rng = np.random.default_rng(seed)
    codes = np.concatenate([rng.choice(4, size, p=mix) for mix in rng.dirichlet([concentration] * 4, count)])
    return clouds(codes, rng, apart=1.5), codes, np.repeat(np.arange(count), size)


@pytest.fixture(scope="module")
def model():
    return fit(*draw(600, 0))[0]


@pytest.fixture(scope="module")
def with_context():
    features, codes, samples = draw_samples(0, 0.2)
    return fit(features, codes, samples, samples)[0]


def test_it_comes_near_the_best_possible_accuracy(model):
    features, codes = draw(4000, 1)
    best = np.mean(features["signal"][:, :3].argmax(axis=1) == codes)
    assert np.mean(answers(model, features) == codes) > best - 0.015


@pytest.mark.parametrize("count", [300, 1800], ids=["every object a landmark", "some objects as landmarks"])
def test_it_learns_classes_that_no_plane_separates(count):
    points = np.random.default_rng(0).uniform(-1, 1, size=(count + 1000, 2)).astype(np.float32)
    codes = (points[:, 0] * points[:, 1] > 0).astype(int)
    model, _ = fit({"xy": points[:count]}, codes[:count])
    assert np.mean(answers(model, {"xy": points[count:]}) == codes[count:]) > 0.94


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


def test_every_prototype_stands_for_training_objects(model):
    features, codes = draw(600, 0)
    winners = model.classify(features).prototypes[np.arange(600), codes]
    assert set(winners) == set(range(9))


def test_the_forms_of_a_class_get_prototypes_of_their_own():
    rng = np.random.default_rng(0)
    forms = np.arange(120) % 4
    features = {"x": (rng.normal(size=(120, 8)) + 6 * np.tile(np.eye(4), 2)[forms]).astype(np.float32)}
    model, _ = fit(features, forms // 2, prototypes_per_class=2)
    winners = model.classify(features).prototypes[np.arange(120), forms // 2]
    assert len(set(zip(forms, winners, strict=True))) == len(set(winners)) == 4


def test_weights_and_relevances_point_to_the_signal(model):
    assert model.relevances["signal"].sum() > 0.95
    assert sum(map(np.sum, model.relevances.values())) == pytest.approx(1)
    assert model.relevances["signal"][:3].min() > 10 * model.relevances["signal"][3:].max()


def test_confidences_are_calibrated(model):
    features, codes = draw(4000, 1)
    probabilities = model.classify(features).probabilities
    assert calibration_error(probabilities.max(axis=1), probabilities.argmax(axis=1) == codes) < 0.03


def test_shuffled_labels_score_at_chance_and_are_not_trusted():
    rng = np.random.default_rng(0)
    seen, new = ({"x": rng.normal(size=(300, 400)).astype(np.float32)} for _ in range(2))
    codes = np.arange(300) % 2
    model, held_out = fit(seen, codes)
    assert np.mean(held_out.argmax(axis=1) == codes) < 0.58
    assert model.classify(new).probabilities.max(axis=1).mean() < 0.58


def test_inner_folds_keep_groups_whole():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 4)
    twins = {"x": rng.normal(size=(100, 30)).astype(np.float32)[groups]}
    assert fit(twins, groups % 2, groups)[0].summary["accuracy"] < 0.65
    assert fit(twins, groups % 2)[0].summary["accuracy"] > 0.9


def test_few_ordinary_objects_are_far(model):
    evidence = model.classify(draw(4000, 1)[0])
    assert 0.002 < evidence.far.mean() < 0.025
    assert evidence.novelty.mean() == pytest.approx(0.5, abs=0.08)


def test_objects_of_a_distinct_new_class_are_far(model):
    features = clouds(np.full(200, 5), np.random.default_rng(1), apart=12)
    assert model.classify(features).far.mean() > 0.8


def test_junk_is_far_even_in_a_component_that_the_metric_ignores(model):
    features, _ = draw(200, 1)
    assert model.classify(features | {"noise": features["noise"] * 5}).far.mean() > 0.95


def test_a_mirrored_picture_gets_the_same_answer():
    pictures = np.random.default_rng(0).normal(size=(60, 5, 4)).astype(np.float32)
    codes = (pictures[:, 0, 0] > 0).astype(int)
    model, _ = fit({"patch": pictures.reshape(60, -1)}, codes, pictures={"patch": (5, 4)})
    plain, mirrored = (
        model.classify({"patch": way.reshape(60, -1)}) for way in (pictures, pictures[:, ::-1])
    )
    np.testing.assert_array_equal(plain.distances, mirrored.distances)
    assert model.relevances["patch"].argmax() in (0, 16)


def test_class_weights_find_more_of_a_rare_class():
    train, (features, codes) = (draw(count, count, (0.9, 0.1), apart=1.2) for count in (500, 4000))
    plain, auto, balanced = (
        answers(fit(*train, class_weight=weighting)[0], features)
        for weighting in ("none", "auto", "balanced")
    )
    assert plain[codes == 1].mean() < auto[codes == 1].mean() < balanced[codes == 1].mean()
    assert balanced[codes == 1].mean() > 0.7
    assert np.mean(auto == codes) > np.mean(plain == codes) - 0.01


def test_context_helps_in_new_samples_and_stays_calibrated(with_context):
    features, codes, samples = draw_samples(1, 0.2, count=200)
    first = with_context.classify(features).probabilities
    second = with_context.apply_context(first, samples)
    right = second.argmax(axis=1) == codes
    assert right.mean() > np.mean(first.argmax(axis=1) == codes) + 0.1
    assert calibration_error(second.max(axis=1), right) < 0.05


def test_an_object_alone_in_its_sample_keeps_its_answer(with_context):
    first = with_context.classify(draw(100, 1)[0]).probabilities
    second = with_context.apply_context(first, np.arange(100))
    np.testing.assert_array_equal(second.argmax(axis=1), first.argmax(axis=1))


def test_a_sample_is_not_affected_by_other_samples(with_context):
    features, _, samples = draw_samples(1, 0.2)
    first = with_context.classify(features).probabilities
    alone = with_context.apply_context(first[:20], samples[:20] + 7)
    np.testing.assert_allclose(with_context.apply_context(first, samples)[:20], alone)


@pytest.mark.parametrize(("concentration", "context"), [(1000, "auto"), (0.2, "never")])
def test_context_is_left_out_if_useless_or_unwanted(concentration, context):
    features, codes, samples = draw_samples(0, concentration)
    assert fit(features, codes, samples, samples, context=context)[0].context is None


def test_unlabelled_objects_give_context():
    features, codes, samples = draw_samples(0, 0.1, count=300)
    one_label_a_sample = np.where(np.arange(len(codes)) % 20 == 0, codes, -1)
    model, held_out = fit(features, one_label_a_sample, samples, samples)
    assert model.context is not None
    assert held_out.shape == (len(codes), 4)


def test_the_same_seed_gives_the_same_numbers():
    first, again = (fit(*draw(100, 0))[0].to_arrays() for _ in range(2))
    np.testing.assert_equal(first, again)


def test_units_do_not_matter():
    (features, codes), (new, _) = draw(100, 0), draw(100, 1)
    units = np.float32(2) ** np.array([-60, -20, 0, 5, 30, 60], dtype=np.float32)
    plain, odd = (
        fit({"x": features["signal"] * unit}, codes)[0].classify({"x": new["signal"] * unit})
        for unit in (1, units)
    )
    np.testing.assert_allclose(plain.probabilities, odd.probabilities, atol=1e-3)


@given(
    st.lists(st.integers(0, 4), min_size=2, max_size=12).filter(lambda codes: len(set(codes)) > 1),
    st.integers(1, 5),
    st.lists(st.sampled_from([0, 1, -3, 1e-38, 3e38, -3e38, np.nan, np.inf]), min_size=1, max_size=4),
)
def test_any_tiny_untidy_table_gives_a_model_that_can_be_stored(codes, columns, values):
    table = np.random.default_rng(0).choice(np.float32(values), (len(codes) + 5, columns))
    model, held_out = fit({"x": table[5:]}, np.array(codes))
    evidence = KernelClassifier.from_arrays(model.to_arrays()).classify({"x": table})
    np.testing.assert_allclose(np.vstack([held_out, evidence.probabilities]).sum(axis=1), 1)
    assert np.isfinite(evidence.distances).all()


@pytest.mark.parametrize("codes", [[0, 1], [0, 0, 0, 1, 1, 2], [0] * 40 + [1] * 40 + [2]], ids=len)
def test_a_few_labels_are_enough_for_distinct_classes(codes):
    rng, codes = np.random.default_rng(0), np.array(codes)
    centres = rng.normal(size=(3, 20)) * 10
    seen, new = (
        {"x": (centres[codes] + rng.normal(size=(len(codes), 20))).astype(np.float32)} for _ in range(2)
    )
    np.testing.assert_array_equal(answers(fit(seen, codes)[0], new), codes)


def test_no_objects_get_no_answers(with_context):
    first = with_context.classify(draw(0, 0)[0]).probabilities
    assert with_context.apply_context(first, np.empty(0, int)).shape == (0, 4)


@pytest.mark.parametrize(
    ("codes", "groups", "message"),
    [
        ([-1, -1], [0, 1], "needs labels"),
        ([0, 1, 1], [0, 0, 0], "one group"),
        (range(MOST_CLASSES + 1), range(MOST_CLASSES + 1), "limit"),
    ],
)
def test_unusable_labels_are_refused(codes, groups, message):
    with pytest.raises(InputError, match=message):
        fit({"x": np.zeros((len(codes), 2), np.float32)}, np.array(codes), np.array(groups))


def test_a_missing_component_is_named(model):
    with pytest.raises(InputError, match="noise"):
        model.classify({"signal": np.zeros((1, 6), np.float32)})


def test_on_real_samples_it_matches_an_svm_and_gains_from_context(real_data):
    table = pd.read_csv(real_data / "zooscan" / "seasonal.csv")
    samples, labels = pd.factorize(table.pop("sample"))[0], table.pop("label").to_numpy(str)
    values, train = table.to_numpy(np.float32), samples % 2 == 0
    data = TrainingData({"x": values[train]}, labels[train], samples[train], samples[train], {})
    model, _ = fit_classifier(data, ClassifierSettings(), 0)
    first = model.classify({"x": values[~train]}).probabilities
    without, with_it = (
        np.mean(model.classes[stage.argmax(axis=1)] == labels[~train])
        for stage in (first, model.apply_context(first, samples[~train]))
    )
    scaled = Scaler.fit(values[train]).transform(values)
    assert without > SVC(C=10).fit(scaled[train], labels[train]).score(scaled[~train], labels[~train]) - 0.01
    assert with_it > without + 0.02
