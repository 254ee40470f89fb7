"""Score every method's answers, fold by fold."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lvqscope.evaluation.scores import score_answers
from lvqscope.io.csv_out import write_csv
from lvqscope.workfiles.answers import read_answers
from lvqscope.workfiles.base_answers import read_base_answers
from lvqscope.workfiles.scores import write_scores
from lvqscope.workfiles.training_set import read_training_set


def score_methods(
    *, training_set: Path, base_answers: Path, answers: Sequence[Path], to_metrics: Path, to_scores: Path
) -> None:
    held_out, paper = read_answers(answers, "held_out"), read_answers(answers, "paper")
    scores = score_answers(
        read_training_set(training_set), partial(read_base_answers, base_answers), held_out, paper
    )
    write_csv(scores.metrics.round(5), to_metrics)
    write_scores(to_scores, scores)
