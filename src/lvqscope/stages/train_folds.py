"""Choose and train the users' model without each fold, and let it answer for that fold."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.api.training import answer_codes, fit_classifier_only
from lvqscope.core.progress import progress
from lvqscope.models.settings import ClassifierSettings
from lvqscope.workfiles.answers import write_answers
from lvqscope.workfiles.fold_models import write_fold_models
from lvqscope.workfiles.training_set import read_training_set


def train_folds(
    *,
    training_set: Path,
    to_models: Path,
    to_answers: Path,
    share: tuple[int, int],
    training: Mapping[str, Any],
    seed: int,
) -> None:
    """`share` is this job's number and the number of jobs that divide the folds among them."""
    data = read_training_set(training_set)
    models, answers = {}, np.full(len(data.codes), -1)
    for fold in progress(range(share[0], data.fold_count, share[1]), "Training a model for each fold"):
        test = data.folds == fold
        models[fold] = fit_classifier_only(data, ~test, ClassifierSettings(**training), seed)
        answers[test] = answer_codes(data, test, models[fold])
    write_fold_models(to_models, models)
    write_answers(to_answers, {"selected": answers})
