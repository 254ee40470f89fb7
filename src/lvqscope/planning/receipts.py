"""What each job made, and from what. Receipts lie among the results, and are moved or restored with them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from lvqscope.core.errors import InputError
from lvqscope.io.atomic import write_json
from lvqscope.planning.digests import Digests
from lvqscope.workfiles.places import RECEIPTS

RUN_FOLDER = ".lvqscope"
"""In the results folder, for what belongs to no one data set."""
_MOST_EARLIER = 200


@dataclass(frozen=True)
class Receipt:
    rule: str
    wildcards: Mapping[str, str]
    origin: str
    """One digest of the code, the settings and the content of every file that was read."""
    outputs: Mapping[str, str]
    """The digest of each file that was written, by its path below the results folder."""
    earlier: Mapping[str, list[str]] = field(default_factory=dict)
    """The digests that those files had before, by which a restored one is known as lvqscope's own."""
    known: Mapping[str, Any] = field(default_factory=dict)
    """`Digests.used` of the job, so that the next run need not read its images."""

    @classmethod
    def read(cls, file: Path) -> Self | None:
        try:
            return cls(**json.loads(file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, results: Path) -> None:
        write_json(receipt_file(results, self.rule, self.wildcards), vars(self))

    def history(self) -> dict[str, list[str]]:
        """Every digest that each file has had, oldest first."""
        history = {name: list(digests) for name, digests in self.earlier.items()}
        for name, digest in self.outputs.items():
            history[name] = [*(old for old in history.get(name, ()) if old != digest), digest][
                -_MOST_EARLIER:
            ]
        return history

    def own_files(self, results: Path, digests: Digests) -> list[Path]:
        """Those that are still as this job once wrote them."""
        return [results / name for name, had in self.history().items() if digests.of(results / name) in had]


def receipt_file(results: Path, rule: str, wildcards: Mapping[str, str]) -> Path:
    name = ".".join([rule, *(value for key, value in sorted(wildcards.items()) if key != "dataset"), "json"])
    return receipt_folder(results, wildcards.get("dataset")) / name


def receipt_folder(results: Path, dataset: str | None) -> Path:
    return results / dataset / RECEIPTS if dataset else results / RUN_FOLDER / "receipts"


def read_receipts(results: Path, datasets: Iterable[str | None]) -> list[Receipt]:
    files = (file for name in datasets for file in sorted(receipt_folder(results, name).glob("[!.]*.json")))
    return list(filter(None, map(Receipt.read, files)))


def not_ours(file: Path) -> InputError:
    return InputError(
        f"{file} is not as lvqscope wrote it, and this run would replace it. "
        "Move it elsewhere, or name another folder as `results` in the config."
    )
