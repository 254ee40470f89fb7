"""Between the rules and the receipts: make Snakemake run exactly the jobs that are not current.

Snakemake goes by dates, and by records that it keeps under the spelling of a path, outside the results.
Neither survives a move, a restored copy or an older file. So the inputs of a current job are flagged as
ancient, and a job that is not current gets an input that is newer than anything.
"""

import os
import sys
import uuid
from collections.abc import Callable, Collection, Mapping
from functools import cache, cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from snakemake.io import ancient

from lvqscope.core.errors import PROBLEM_MARK, InputError
from lvqscope.planning.code import code_stamp
from lvqscope.planning.jobs import DECLARED, Job, Ledger
from lvqscope.planning.receipts import Receipt, read_receipts, receipt_file
from lvqscope.planning.run import Run
from lvqscope.workfiles.places import MODEL

Lookup = Callable[[Any], Any]
"""A function of a job's wildcards."""

_NOW = Path(".snakemake/lvqscope-now")


class Rules:
    """Each rule declares its inputs through `reads`, and all else that its stage gets through `settings`."""

    def __init__(self, run: Run, rules: Any) -> None:
        self._run, self._rules = run, rules
        self._reads: dict[str, Mapping[str, Any]] = {}
        self._settings: dict[str, tuple[Collection[str], Mapping[str, Any], Lookup | None]] = {}
        self._jobs: dict[tuple[Any, ...], Job] = {}
        self._code = cache(lambda rule: code_stamp(f"lvqscope.stages.{rule}", run.digests))
        if not run.on_a_node:
            _NOW.parent.mkdir(exist_ok=True)
            _NOW.write_text(uuid.uuid4().hex)  # a newer input counts only if its content is new too

    def reads(self, rule: str, **inputs: Any) -> Lookup:
        """For `unpack`. An input is a pattern, a list of inputs, or a function that gives one or None."""
        self._reads[rule] = inputs

        def flagged_inputs(wildcards: Any) -> dict[str, Any]:
            job = self._job(rule, dict(wildcards))
            DECLARED.update(dict.fromkeys(map(Path, job.outputs.values()), job))
            if self._run.on_a_node or not self._is_wanted(rule, job.wildcards):
                return dict(job.inputs)
            if self._ledger.is_current(job):
                return {name: ancient(files) for name, files in {**job.inputs, "now": str(_NOW)}.items()}
            self._prepare_to_rerun(job)
            return {**job.inputs, "now": str(_NOW)}

        return flagged_inputs

    def settings(
        self, rule: str, *fields: str, among: Collection[str] = (), sources: Lookup | None = None, **more: Any
    ) -> Lookup:
        """For the parameter `job`. The stage gets the data set's `fields`, and `more` fields or functions.

        The rule serves the data sets `among`. `sources` gives the user's files that it reads, by name.
        """
        self._settings[rule] = among, dict(zip(fields, fields, strict=True)) | more, sources
        return lambda wildcards: vars(self._job(rule, dict(wildcards)))

    def withdraw(self, *optional_rules: str) -> None:
        """Remove what would pass for current beside this run's results. A model is kept.

        That is what the config no longer makes, and what `optional_rules` made from other content.
        """
        results, digests = self._run.config.results, self._run.digests
        gone, kept = [], set()
        for receipt in self._ledger.receipts.values():
            outdated = receipt.rule in optional_rules and not self._ledger.is_current(receipt)
            is_model = any(Path(name).name == MODEL for name in receipt.outputs)
            if is_model or (self._is_wanted(receipt.rule, receipt.wildcards) and not outdated):
                kept |= {results / name for name in receipt.outputs}
            else:
                gone.append(receipt)
        for receipt in gone:
            for file in set(receipt.own_files(results, digests)) - kept:
                file.unlink()
            # Emptied and not deleted, so that a restored file is still known as ours.
            if "batch" in receipt.wildcards:
                receipt_file(results, receipt.rule, receipt.wildcards).unlink()
            elif receipt.outputs:
                Receipt(receipt.rule, receipt.wildcards, "", {}, receipt.history()).write(results)

    @cached_property
    def _ledger(self) -> Ledger:
        def declared(rule: str, wildcards: Mapping[str, str]) -> Job | None:
            return self._job(rule, wildcards) if self._is_wanted(rule, wildcards) else None

        config = self._run.config
        receipts = read_receipts(config.results, [None, *config.datasets])
        return Ledger(config.results, receipts, self._run.digests, declared)

    def _is_wanted(self, rule: str, wildcards: Mapping[str, str]) -> bool:
        if rule not in self._settings or "dataset" not in wildcards:
            return rule in self._settings
        name = wildcards["dataset"]
        return name in self._settings[rule][0] and (
            "batch" not in wildcards or wildcards["batch"] in self._run.batches(name)
        )

    def _job(self, rule: str, wildcards: Mapping[str, str]) -> Job:
        if (key := (rule, *sorted(wildcards.items()))) in self._jobs:
            return self._jobs[key]
        given, dataset = (
            SimpleNamespace(**wildcards),
            self._run.config.datasets.get(wildcards.get("dataset", "")),
        )

        def filled(patterns: Any) -> Any:
            if callable(patterns) and not isinstance(patterns, str):
                return filled(patterns(given))
            if isinstance(patterns, str):
                return "".join(patterns).format(**wildcards)  # plain text, without Snakemake's flags
            parts = map(filled, patterns or ())
            return [file for part in parts for file in ([part] if isinstance(part, str) else part)]

        _, settings, sources = self._settings[rule]
        self._jobs[key] = job = Job(
            rule,
            wildcards,
            self._run.config.results,
            self._code(rule),
            {name: of(given) if callable(of) else getattr(dataset, of) for name, of in settings.items()},
            {name: str(file) for name, file in sources(given).items()} if sources else {},
            {name: files for name, patterns in self._reads[rule].items() if (files := filled(patterns))},
            {name: filled(pattern) for name, pattern in getattr(self._rules, rule).output.items()},
        )
        return job

    def _prepare_to_rerun(self, job: Job) -> None:
        outputs = [Path(file) for file in job.outputs.values()]
        try:
            self._ledger.check_outputs(outputs)
        except InputError as error:
            sys.exit(f"{PROBLEM_MARK}{error}")  # Snakemake would bury any other exception in a traceback
        now = _NOW.stat().st_mtime
        for file in outputs:
            if file.exists() and file.stat().st_mtime >= now:  # dated by a clock that runs ahead
                os.utime(file, (now - 10, now - 10))
