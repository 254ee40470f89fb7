"""Test one family of the comparison methods on every fold."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.core.progress import progress
from lvqscope.evaluation.base_answers import BaseAnswers
from lvqscope.evaluation.baselines import peer_methods, prototype_methods
from lvqscope.evaluation.comparison import context_methods, paper_protocol
from lvqscope.evaluation.training_set import TrainingSet


def family_answers(
    data: TrainingSet,
    base_answers: Callable[[int], BaseAnswers],
    family: str,
    component: str,
    reliability: float,
    settings: Mapping[str, Any],
    seed: int,
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Each method's class codes on held-out folds, and under the HLVQ paper's protocol.

    Every method sees what `selected` sees. One further row shows GMLVQ on the paper's `component` alone.
    """
    answers: dict[str, Array] = defaultdict(lambda: np.full(len(data.codes), -1))
    for fold in progress(range(data.fold_count), f"Testing the {family} methods in each fold"):
        train, test = data.split(fold)
        if not test.any():
            continue
        if family == "prototype":
            found = prototype_methods(
                data, train, test, component, settings.get("prototypes_per_class"), seed
            )
        elif family == "context":
            features, base = data.scaled(list(data.features), train), base_answers(fold)
            everything = context_methods(features, data.codes, data.samples, base, train, seed, **settings)
            found = {method: codes[test] for method, codes in everything.items()}
        else:
            features = data.scaled(list(data.features), train)
            found = peer_methods(features[train], data.codes[train], features[test], seed)
        for method, codes in found.items():
            answers[method][test] = codes
    paper = _paper_answers(data, reliability, settings, seed) if family == "context" else {}
    return answers, paper


def _paper_answers(
    data: TrainingSet, reliability: float, settings: Mapping[str, Any], seed: int
) -> dict[str, Array]:
    features, base, (train, test) = paper_protocol(data, list(data.features), reliability, seed)
    if not test.any():
        return {}
    answers = context_methods(features, data.codes, data.samples, base, train, seed, **settings)
    # Its priors need all of the base classifier's training objects, not the uncertain half.
    del answers["em_priors"]
    return {method: np.where(test, codes, -1) for method, codes in answers.items()}
