"""Score every method's answers, fold by fold."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lvqscope.arrays import Array
from lvqscope.evaluation.metrics import balanced_accuracy
from lvqscope.evaluation.training_set import read_training_set
from lvqscope.formats.answers import Answers, read_answers
from lvqscope.formats.archive import write_archive
from lvqscope.formats.contexts import read_context
from lvqscope.formats.csv_out import write_csv


def score(results: Path, training: Path, contexts: Path, answer_files: Sequence[Path]) -> None:
    data = read_training_set(training)
    uncertain = np.zeros(len(data.codes), dtype=bool)
    held_out, paper = read_answers(answer_files, "held_out"), read_answers(answer_files, "paper")
    held_out["base"] = np.full(len(data.codes), -1)
    rows: list[dict[str, Any]] = []
    for fold in range(data.fold_count):
        context, test = read_context(contexts, fold), data.scored & (data.folds == fold)
        uncertain[test] = ~context.reliable[test]
        held_out["base"][test] = context.predicted[test]
        rows += _scores(held_out, data.codes, test, protocol="held_out", subset="all", fold=fold)
        rows += _scores(
            held_out, data.codes, test & uncertain, protocol="held_out", subset="uncertain", fold=fold
        )
    if paper:
        test = data.scored & (paper["base"] >= 0)
        rows += _scores(paper, data.codes, test, protocol="paper", subset="uncertain", fold=0)
    metrics = pd.DataFrame(rows).sort_values(["protocol", "subset", "method", "fold"], ignore_index=True)
    write_csv(metrics.round(5), results / "metrics.csv")

    objects = {"code": data.codes, "group": data.groups, "uncertain": uncertain}
    entries = {
        "metrics": metrics,
        "objects": pd.DataFrame(objects)[data.scored],
        "answers": pd.DataFrame(held_out)[data.scored],
        "facts": {
            "classes": data.classes,
            "unit": data.unit,
            "folds": data.fold_count,
            "biased": not data.unbiased.any(),
        },
    }
    write_archive(results / "work" / "scores.npz", entries)


def _scores(answers: Answers, codes: Array, test: Array, **place: Any) -> Iterator[dict[str, Any]]:
    for method, given in answers.items() if test.any() else ():
        yield {
            "method": method,
            **place,
            "n": int(test.sum()),
            "accuracy": np.mean(given[test] == codes[test]),
            "balanced_accuracy": balanced_accuracy(codes[test], given[test]),
        }
