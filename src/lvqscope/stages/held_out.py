"""Choose and train the users' model without each fold, and let it answer for that fold."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.arrays import dense, places_in, subset
from lvqscope.evaluation.selected import fit_selected
from lvqscope.evaluation.training_set import read_training_set
from lvqscope.formats.answers import write_answers
from lvqscope.formats.fold_models import write_fold_model
from lvqscope.stages.job import progress


def train_folds(
    models: Path,
    answers_file: Path,
    training_file: Path,
    *,
    share: tuple[int, int],
    training: Mapping[str, Any],
    seed: int,
) -> None:
    """`share` is this job's number and the number of jobs that divide the folds among them."""
    data = read_training_set(training_file)
    answers = np.full(len(data.codes), -1)
    models.mkdir(parents=True, exist_ok=True)
    for fold in progress(range(share[0], data.fold_count, share[1]), "Training a model for each fold"):
        test = data.folds == fold
        classifier, errors = fit_selected(data, ~test, training, seed)
        write_fold_model(models, fold, classifier, errors)
        first = classifier.classify(subset(data.features, test)).probabilities
        final = classifier.apply_context(first, dense(data.samples[test]))
        answers[test] = places_in(data.classes, classifier.classes)[final.argmax(axis=1)]
    write_answers(answers_file, {"selected": answers})
