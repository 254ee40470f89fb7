"""GMLVQ and the kernel, as their callers see them."""

from functools import partial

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
from lvqscope.models.scaling import Scaler
from lvqscope.models.settings import MOST_CLASSES, ClassifierSettings
from tests.models import drawn
from tests.models.drawn import answers, clouds, draw, draw_samples


@pytest.fixture(scope="module", params=["gmlvq", "kernel"])
def method(request):
    return request.param


@pytest.fixture(scope="module")
def fit(method):
    return partial(drawn.fit, method=method)


@pytest.fixture(scope="module")
def model(fit):
    return fit(*draw(600, 0))[0]


@pytest.fixture(scope="module")
def with_context(fit):
    features, codes, samples = draw_samples(0, 0.2)
    return fit(features, codes, samples, samples)[0]


def test_it_comes_near_the_best_possible_accuracy(model, method):
    features, codes = draw(4000, 1)
    best = np.mean(features["signal"][:, :3].argmax(axis=1) == codes)
    assert np.mean(answers(model, features) == codes) > best - {"kernel": 0.015, "gmlvq": 0.055}[method]


@pytest.mark.parametrize("count", [300, 1800], ids=["few objects", "many"])
def test_it_learns_classes_that_no_plane_separates(fit, count):
    points = np.random.default_rng(0).uniform(-1, 1, size=(count + 1000, 2)).astype(np.float32)
    codes = (points[:, 0] * points[:, 1] > 0).astype(int)
    model, _ = fit({"xy": points[:count]}, codes[:count])
    assert np.mean(answers(model, {"xy": points[count:]}) == codes[count:]) > 0.94


def test_every_prototype_stands_for_training_objects(model):
    features, codes = draw(600, 0)
    winners = model.classify(features).prototypes[np.arange(600), codes]
    assert set(winners) == set(range(len(model.prototype_classes)))
    assert len(model.prototype_classes) >= 9


def test_weights_and_relevances_point_to_the_signal(model, method):
    assert model.relevances["signal"].sum() > {"kernel": 0.95, "gmlvq": 0.75}[method]
    assert sum(map(np.sum, model.relevances.values())) == pytest.approx(1)
    assert model.relevances["signal"][:3].min() > 10 * model.relevances["signal"][3:].max()


def test_confidences_are_calibrated(model):
    features, codes = draw(4000, 1)
    probabilities = model.classify(features).probabilities
    assert calibration_error(probabilities.max(axis=1), probabilities.argmax(axis=1) == codes) < 0.03


def test_shuffled_labels_score_at_chance_and_are_not_trusted(fit):
    rng = np.random.default_rng(0)
    seen, new = ({"x": rng.normal(size=(300, 400)).astype(np.float32)} for _ in range(2))
    codes = np.arange(300) % 2
    model, held_out = fit(seen, codes)
    assert np.mean(held_out.argmax(axis=1) == codes) < 0.58
    assert model.classify(new).probabilities.max(axis=1).mean() < 0.58


def test_inner_folds_keep_groups_whole(fit):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(100), 4)
    twins = {"x": rng.normal(size=(100, 30)).astype(np.float32)[groups]}
    assert fit(twins, groups % 2, groups)[0].summary["accuracy"] < 0.65
    assert fit(twins, groups % 2)[0].summary["accuracy"] > 0.9


def test_few_ordinary_objects_are_far(model):
    evidence = model.classify(draw(4000, 1)[0])
    assert 0.001 < evidence.far.mean() < 0.025
    assert evidence.novelty.mean() == pytest.approx(0.5, abs=0.08)


def test_objects_of_a_distinct_new_class_are_far(model, method):
    features = clouds(np.full(200, 5), np.random.default_rng(1), apart=12)
    assert model.classify(features).far.mean() > {"kernel": 0.8, "gmlvq": 0.5}[method]


def test_junk_is_far_even_in_a_component_that_the_metric_ignores(model):
    features, _ = draw(200, 1)
    assert model.classify(features | {"noise": features["noise"] * 5}).far.mean() > 0.95


def test_a_mirrored_picture_gets_the_same_answer(fit):
    pictures = np.random.default_rng(0).normal(size=(60, 5, 4)).astype(np.float32)
    codes = (pictures[:, 0, 0] > 0).astype(int)
    model, _ = fit({"patch": pictures.reshape(60, -1)}, codes, pictures={"patch": (5, 4)})
    plain, mirrored = (
        model.classify({"patch": way.reshape(60, -1)}) for way in (pictures, pictures[:, ::-1])
    )
    np.testing.assert_array_equal(plain.distances, mirrored.distances)
    assert model.relevances["patch"].argmax() in (0, 16)


def test_class_weights_find_more_of_a_rare_class(fit):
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
def test_context_is_left_out_if_useless_or_unwanted(fit, concentration, context):
    features, codes, samples = draw_samples(0, concentration)
    assert fit(features, codes, samples, samples, context=context)[0].context is None


@pytest.mark.parametrize("debris", [0, 0.3])
def test_reference_slides_of_one_class_teach_no_context(fit, debris):
    rng, samples = np.random.default_rng(0), np.repeat(np.arange(24), 30)
    codes = np.where(rng.random(len(samples)) < debris, 4, samples % 4)
    assert not fit(clouds(codes, rng, apart=2), codes, samples, samples)[0].uses_context


def test_reference_slides_beside_mixtures_do_not_hide_rare_classes(fit):
    rng, (_, mixed, mixtures) = np.random.default_rng(0), draw_samples(0, 0.5, count=12)
    slides = np.repeat(np.arange(12, 48), 20)
    codes, samples = np.append(mixed, slides % 4), np.append(mixtures, slides)
    model, _ = fit(clouds(codes, rng, apart=2.5), codes, samples, samples)
    new = np.tile(np.repeat([0, 1, 2, 3], [70, 10, 10, 10]), 20)
    first = model.classify(clouds(new, rng, apart=2.5)).probabilities
    second = model.apply_context(first, np.arange(len(new)) // 100)
    assert np.mean((second.argmax(axis=1) == new)[new > 0]) > 0.7


def test_unlabelled_objects_give_context(fit):
    features, codes, samples = draw_samples(0, 0.1, count=300)
    one_label_a_sample = np.where(np.arange(len(codes)) % 20 == 0, codes, -1)
    model, held_out = fit(features, one_label_a_sample, samples, samples)
    assert model.context is not None
    assert held_out.shape == (len(codes), 4)


def test_the_same_seed_gives_the_same_numbers(fit):
    first, again = (fit(*draw(100, 0))[0].to_arrays() for _ in range(2))
    np.testing.assert_equal(first, again)


def test_units_do_not_matter(fit):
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
def test_any_tiny_untidy_table_gives_a_model_that_can_be_stored(fit, codes, columns, values):
    table = np.random.default_rng(0).choice(np.float32(values), (len(codes) + 5, columns))
    model, held_out = fit({"x": table[5:]}, np.array(codes))
    evidence = type(model).from_arrays(model.to_arrays()).classify({"x": table})
    np.testing.assert_allclose(np.vstack([held_out, evidence.probabilities]).sum(axis=1), 1)
    assert np.isfinite(evidence.distances).all()


@pytest.mark.parametrize("codes", [[0, 1], [0, 0, 0, 1, 1, 2], [0] * 40 + [1] * 40 + [2]], ids=len)
def test_a_few_labels_are_enough_for_distinct_classes(fit, codes):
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
def test_unusable_labels_are_refused(fit, codes, groups, message):
    with pytest.raises(InputError, match=message):
        fit({"x": np.zeros((len(codes), 2), np.float32)}, np.array(codes), np.array(groups))


def test_a_missing_component_is_named(model):
    with pytest.raises(InputError, match="noise"):
        model.classify({"signal": np.zeros((1, 6), np.float32)})


def test_on_real_samples_it_matches_an_svm_and_gains_from_context(real_data, method):
    table = pd.read_csv(real_data / "zooscan" / "seasonal.csv")
    samples, labels = pd.factorize(table.pop("sample"))[0], table.pop("label").to_numpy(str)
    values, train = table.to_numpy(np.float32), samples % 2 == 0
    data = TrainingData({"x": values[train]}, labels[train], samples[train], samples[train], {})
    model, _ = fit_classifier(data, ClassifierSettings(method=method), 0)
    first = model.classify({"x": values[~train]}).probabilities
    without, with_it = (
        np.mean(model.classes[stage.argmax(axis=1)] == labels[~train])
        for stage in (first, model.apply_context(first, samples[~train]))
    )
    scaled = Scaler.fit(values[train]).transform(values)
    assert without > SVC(C=10).fit(scaled[train], labels[train]).score(scaled[~train], labels[~train]) - 0.01
    assert with_it > without + 0.02
