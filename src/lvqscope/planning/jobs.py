"""Which jobs are current: those whose receipt shows the code, settings and content of today."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lvqscope.planning.digests import Digests, digest
from lvqscope.planning.receipts import Receipt, not_ours
from lvqscope.workfiles.places import WORK


@dataclass(frozen=True)
class Job:
    """One call of a stage, as its rule declares it."""

    rule: str
    wildcards: Mapping[str, str]
    results: Path
    code: str
    settings: Mapping[str, Any]
    """Plain values, and paths, which only say where to look: what lies there counts through `sources`."""
    sources: Mapping[str, str]
    """The user's files that it reads, each under the name by which it would show in a result."""
    inputs: Mapping[str, str | Sequence[str]]
    """What other jobs write for it, and a model from elsewhere."""
    outputs: Mapping[str, str]

    @property
    def input_files(self) -> list[Path]:
        groups = ([files] if isinstance(files, str) else files for _, files in sorted(self.inputs.items()))
        return [Path(file) for files in groups for file in files]

    def origin(self, digests: Digests) -> str:
        settings = {key: isinstance(value, Path) or value for key, value in self.settings.items()}
        sources = {name: digests.of(Path(file)) for name, file in self.sources.items()}
        inputs = [digests.of(file) for file in self.input_files]
        return digest([self.code, settings, sources, sorted(self.inputs), inputs])


DECLARED: dict[Path, Job] = {}
"""This process's jobs, by each of their outputs. Snakemake's interface tells an executor little more."""


class Ledger:
    """The receipts of a results folder, held against the present files."""

    def __init__(
        self,
        results: Path,
        receipts: Iterable[Receipt],
        digests: Digests,
        declared: Callable[[str, Mapping[str, str]], Job | None],
    ) -> None:
        """`declared` gives the job of a rule and its wildcards, or None if the config has no such job."""
        self.receipts = {_key(receipt): receipt for receipt in receipts}
        self._results, self._digests, self._declared = results, digests, declared
        self._current: dict[tuple[Any, ...], bool] = {}
        self._writers: dict[Path, list[Receipt]] = defaultdict(list)
        self._histories: dict[Path, set[str]] = defaultdict(set)
        for receipt in self.receipts.values():
            digests.known.update(receipt.known)
            for name in receipt.outputs:
                self._writers[results / name].append(receipt)
            for name, had in receipt.history().items():
                self._histories[results / name].update(had)

    def is_current(self, job: Job | Receipt) -> bool:
        """False also if a job before it is not current, as what that one will write is not known yet."""
        if (key := _key(job)) not in self._current:
            self._current[key] = self._holds(self.receipts.get(key), self._declared(job.rule, job.wildcards))
        return self._current[key]

    def check_outputs(self, files: Iterable[Path]) -> None:
        """Refuse to let a job replace a file that lvqscope did not write."""
        for file in files:
            had = self._histories[file]
            is_damaged_work = had and file.relative_to(self._results).parts[1:2] == (WORK,)
            if os.path.lexists(file) and self._digests.of(file) not in had and not is_damaged_work:
                raise not_ours(file)

    def _is_settled(self, file: Path) -> bool:
        """Whether no job of this run will write it: it is the user's, or the job that makes it is current."""
        wanted = [made for made in self._writers[file] if self._declared(made.rule, made.wildcards)]
        return all(map(self.is_current, wanted))

    def _holds(self, receipt: Receipt | None, job: Job | None) -> bool:
        return (
            receipt is not None
            and job is not None
            and all(Path(file).is_file() for file in job.outputs.values())
            and all(self._is_settled(file) for file in job.input_files)
            and all(self._digests.of(self._results / name) == had for name, had in receipt.outputs.items())
            and job.origin(self._digests) == receipt.origin
        )


def _key(job: Job | Receipt) -> tuple[Any, ...]:
    return job.rule, *sorted(job.wildcards.items())
