"""Fit the base classifier inside each fold, and keep its answers for the methods that build on them."""

from pathlib import Path

from lvqscope.evaluation.context import held_out_context
from lvqscope.evaluation.training_set import read_training_set
from lvqscope.formats.contexts import write_contexts
from lvqscope.stages.job import progress


def fit_context(
    output: Path, training: Path, *, component: str, reliability: float, precision: float | None, seed: int
) -> None:
    data = read_training_set(training)
    contexts = []
    for fold in progress(range(data.fold_count), "Fitting the base classifier in each fold"):
        train, _ = data.split(fold)
        features, classes = data.scaled([component], train), len(data.classes)
        contexts.append(
            held_out_context(
                features, data.codes, data.samples, data.groups, train, classes, reliability, precision, seed
            )
        )
    write_contexts(output, contexts)
