"""`HeldOutScores`: its tables by name, and its other fields as `facts`."""

from pathlib import Path

from lvqscope.evaluation.scores import HeldOutScores
from lvqscope.io.archive import Archive, write_archive

_TABLES = ("metrics", "objects", "answers")


def write_scores(path: Path, scores: HeldOutScores) -> None:
    facts = dict(vars(scores))
    write_archive(path, {name: facts.pop(name) for name in _TABLES} | {"facts": facts})


def read_scores(path: Path) -> HeldOutScores:
    with Archive(path) as archive:
        return HeldOutScores(**archive.value("facts"), **{name: archive.table(name) for name in _TABLES})
