"""work/context.npz: the base classifier's answers and the samples' frequencies, as fitted in each fold."""

from collections.abc import Sequence
from pathlib import Path

from lvqscope.arrays import Array
from lvqscope.evaluation.context import Context
from lvqscope.formats.archive import Archive, prefixed, write_archive


def write_contexts(path: Path, contexts: Sequence[Context]) -> None:
    entries: dict[str, Array] = {}
    for fold, context in enumerate(contexts):
        entries |= prefixed(str(fold), vars(context))
    write_archive(path, entries)


def read_context(path: Path, fold: int) -> Context:
    with Archive(path) as archive:
        return Context(**archive.below(str(fold)))
