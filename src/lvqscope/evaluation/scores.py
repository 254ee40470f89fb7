"""Every method's held-out answers, scored fold by fold."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.core.arrays import Array
from lvqscope.core.metrics import balanced_accuracy
from lvqscope.evaluation.base_answers import BaseAnswers
from lvqscope.evaluation.training_set import TrainingSet


@dataclass(frozen=True)
class HeldOutScores:
    classes: list[str]
    unit: str
    folds: int
    biased: bool
    """Whether all labels were picked for being hard."""
    metrics: pd.DataFrame
    """As metrics.csv."""
    objects: pd.DataFrame
    """The scored objects' `code`, `group`, and whether they are `uncertain`."""
    answers: pd.DataFrame
    """A column for each method."""


def score_answers(
    data: TrainingSet,
    base_answers: Callable[[int], BaseAnswers],
    held_out: Mapping[str, Array],
    paper: Mapping[str, Array],
) -> HeldOutScores:
    """`held_out` and `paper` hold each method's class codes under that protocol."""
    uncertain = np.zeros(len(data.codes), dtype=bool)
    held_out = {**held_out, "base": np.full(len(data.codes), -1)}
    rows: list[dict[str, Any]] = []
    for fold in range(data.fold_count):
        base, test = base_answers(fold), data.scored & (data.folds == fold)
        uncertain[test] = ~base.reliable[test]
        held_out["base"][test] = base.predicted[test]
        for subset, chosen in (("all", test), ("uncertain", test & uncertain)):
            rows += _scores(held_out, data.codes, chosen, protocol="held_out", subset=subset, fold=fold)
    if paper:
        test = data.scored & (paper["base"] >= 0)
        rows += _scores(paper, data.codes, test, protocol="paper", subset="uncertain", fold=0)
    return HeldOutScores(
        data.classes,
        data.unit,
        data.fold_count,
        biased=not data.unbiased.any(),
        metrics=pd.DataFrame(rows).sort_values(["protocol", "subset", "method", "fold"], ignore_index=True),
        objects=pd.DataFrame({"code": data.codes, "group": data.groups, "uncertain": uncertain})[data.scored],
        answers=pd.DataFrame(held_out)[data.scored],
    )


def _scores(
    answers: Mapping[str, Array], codes: Array, test: Array, **place: Any
) -> Iterator[dict[str, Any]]:
    for method, given in answers.items() if test.any() else ():
        yield {
            "method": method,
            **place,
            "n": int(test.sum()),
            "accuracy": np.mean(given[test] == codes[test]),
            "balanced_accuracy": balanced_accuracy(codes[test], given[test]),
        }
