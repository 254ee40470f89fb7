import numpy as np
import pandas as pd

from lvqscope.evaluation.base_answers import base_answers_from, held_out_base_answers
from lvqscope.evaluation.comparison import context_methods, paper_split
from lvqscope.models.scaling import Scaler
from lvqscope.models.splits import deal_groups


def test_only_uncertain_objects_of_usable_samples_get_a_second_answer():
    # The base classifier is always wrong, the feature always right. The last sample has no reliable object.
    codes, samples = np.arange(60) % 2, np.arange(60) // 20
    sureness = np.where((np.arange(60) % 20 < 10) & (samples < 2), 0.9, 0.6)[:, None]
    context = base_answers_from(np.abs(sureness - np.eye(2)[codes]), samples, 0.8)
    answers = context_methods(codes[:, None] * 1.0, codes, samples, context, samples == 0, seed=0)
    for method in ("hlvq", "hlvq_cs", "hlvq_no_context", "hlvq_shuffled_context"):
        assert np.flatnonzero(answers[method] == codes).tolist() == [*range(10, 20), *range(30, 40)]


def test_the_papers_split_halves_each_class_and_keeps_identical_images_together():
    codes, twins, eligible = np.arange(48) // 16, np.arange(48) // 2, np.arange(48) % 16 < 12
    train, test = paper_split(codes, twins, eligible, seed=0)
    assert np.bincount(codes[train]).tolist() == np.bincount(codes[test]).tolist() == [6, 6, 6]
    assert not set(twins[train]) & set(twins[test])


def test_context_helps_on_held_out_seasonal_samples(real_data):
    table = pd.read_csv(real_data / "zooscan" / "seasonal.csv")
    codes, samples = (pd.factorize(table.pop(name))[0] for name in ("label", "sample"))
    folds, right = deal_groups(codes, samples, 5, 0), []
    for train in (folds != fold for fold in range(5)):
        features = Scaler.fit(table.to_numpy()[train]).transform(table.to_numpy())
        context = held_out_base_answers(
            features, codes, samples, samples, train, codes.max() + 1, 0.8, None, 0
        )
        answers = pd.DataFrame(context_methods(features, codes, samples, context, train, 0))
        right.append(answers.eq(codes, axis=0)[~train & ~context.reliable])
    accuracy = pd.concat(right).mean()
    assert accuracy["hlvq"] > max(accuracy["hlvq_no_context"] + 0.1, accuracy["em_priors"])
