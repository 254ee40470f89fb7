"""Give each accepted object its label, from its folder, its table row or a position."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lvqscope.formats.csv_out import write_csv
from lvqscope.formats.labels import read_labels
from lvqscope.formats.object_labels import write_object_labels
from lvqscope.formats.spelling import respellings
from lvqscope.labelling.matching import match_labels
from lvqscope.stages.job import log
from lvqscope.store import ObjectStore

_PROBLEM_COLUMNS = ["source", "image", "x", "y", "label", "problem"]


def attach_labels(results: Path, *, folder: str, files: Sequence[str], keep: Sequence[str]) -> None:
    labels, problems = object_labels(ObjectStore(results), Path(folder), list(map(Path, files)), keep)
    if len(problems):
        log.warning(
            "%d labels could not be used. %s lists them.", len(problems), results / "label_problems.csv"
        )
    write_csv(problems, results / "label_problems.csv")
    write_object_labels(results, labels, problems)


def object_labels(
    store: ObjectStore, folder: Path, files: Sequence[Path], keep: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`label` and `chosen` for each row of `store.objects`, and the labels that could not be used."""
    labels = pd.DataFrame({"label": store.objects["label"], "chosen": ""})
    problems = pd.DataFrame(columns=_PROBLEM_COLUMNS)
    if files:
        positions = pd.concat([read_labels(file, folder, keep=keep) for file in files], ignore_index=True)
        matched, problems = match_labels(store.found, positions)
        matched = matched[store.found["accepted"]].reset_index(drop=True)
        labels = labels.mask(matched["label"] != "", matched)
    return labels.replace({"label": respellings(labels["label"])}), problems
