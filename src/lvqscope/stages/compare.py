"""Test one family of methods on every fold."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from lvqscope.arrays import Array
from lvqscope.evaluation.baselines import peer_methods, prototype_methods
from lvqscope.evaluation.comparison import context_methods, paper_protocol
from lvqscope.evaluation.training_set import TrainingSet, read_training_set
from lvqscope.formats.answers import write_answers
from lvqscope.formats.contexts import read_context
from lvqscope.stages.job import progress


def compare(
    output: Path,
    training: Path,
    contexts: Path,
    *,
    family: str,
    component: str,
    reliability: float,
    settings: Mapping[str, Any],
    seed: int,
) -> None:
    """The papers' methods see the paper's `component`; the peers see all that `selected` sees."""
    data = read_training_set(training)
    answers: dict[str, Array] = defaultdict(lambda: np.full(len(data.codes), -1))
    for fold in progress(range(data.fold_count), f"Testing the {family} methods in each fold"):
        train, test = data.split(fold)
        if not test.any():
            continue
        features = data.scaled(list(data.features) if family == "peer" else [component], train)
        if family == "context":
            context = read_context(contexts, fold)
            everything = context_methods(features, data.codes, data.samples, context, train, seed, **settings)
            found = {method: codes[test] for method, codes in everything.items()}
        elif family == "prototype":
            found = prototype_methods(features[train], data.codes[train], features[test], seed, **settings)
        else:
            found = peer_methods(features[train], data.codes[train], features[test], seed)
        for method, codes in found.items():
            answers[method][test] = codes
    paper = _paper_answers(data, component, reliability, settings, seed) if family == "context" else {}
    write_answers(output, answers, paper)


def _paper_answers(
    data: TrainingSet, component: str, reliability: float, settings: Mapping[str, Any], seed: int
) -> dict[str, Array]:
    features, context, (train, test) = paper_protocol(data, component, reliability, seed)
    if not test.any():
        return {}
    answers = context_methods(features, data.codes, data.samples, context, train, seed, **settings)
    # Its priors need all of the base classifier's training objects, not the uncertain half.
    del answers["em_priors"]
    return {method: np.where(test, codes, -1) for method, codes in answers.items()}
