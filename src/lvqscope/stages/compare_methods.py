"""Test one family of methods on every fold."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from lvqscope.evaluation.families import family_answers
from lvqscope.workfiles.answers import write_answers
from lvqscope.workfiles.base_answers import read_base_answers
from lvqscope.workfiles.training_set import read_training_set


def compare_methods(
    *,
    training_set: Path,
    base_answers: Path,
    to_answers: Path,
    family: str,
    component: str,
    reliability: float,
    settings: Mapping[str, Any],
    seed: int,
) -> None:
    data, base = read_training_set(training_set), partial(read_base_answers, base_answers)
    write_answers(to_answers, *family_answers(data, base, family, component, reliability, settings, seed))
