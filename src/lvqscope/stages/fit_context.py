"""Fit the base classifier inside each fold, and keep its answers for the methods that build on them."""

from pathlib import Path

from lvqscope.core.progress import progress
from lvqscope.evaluation.base_answers import held_out_base_answers
from lvqscope.workfiles.base_answers import write_base_answers
from lvqscope.workfiles.training_set import read_training_set


def fit_context(
    *,
    training_set: Path,
    to_answers: Path,
    reliability: float,
    precision: float | None,
    seed: int,
) -> None:
    data = read_training_set(training_set)
    by_fold = []
    for fold in progress(range(data.fold_count), "Fitting the base classifier in each fold"):
        train, _ = data.split(fold)
        features, classes = data.scaled(list(data.features), train), len(data.classes)
        by_fold.append(
            held_out_base_answers(
                features, data.codes, data.samples, data.groups, train, classes, reliability, precision, seed
            )
        )
    write_base_answers(to_answers, by_fold)
