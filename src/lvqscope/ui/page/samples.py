"""Each sample's result, and the check that narrows it."""

from dataclasses import dataclass

import pandas as pd

from lvqscope.core.wording import natural_key
from lvqscope.ui.checklist import Check, draw_checklist
from lvqscope.ui.page.gallery import NO_ANSWER
from lvqscope.ui.page.session import Session
from lvqscope.ui.page.shared_table import ConflictError

_ROUND = 50
"""Objects, after which a check looks again at how many it needs."""


@dataclass(frozen=True)
class Share:
    name: str
    fraction: float
    low: float
    high: float
    count: float


@dataclass(frozen=True)
class SampleResult:
    name: str
    objects: int
    """A cell that a video shows many times is one."""
    labelled: int
    basis: str
    """As in samples.csv. Empty without results."""
    shares: list[Share]


class Samples:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._ids = pd.Index(session.gallery.objects["object_id"])
        self._drawn: dict[Check, list[int]] = {}

    def results(self) -> list[SampleResult]:
        gallery = self._session.gallery
        samples = gallery.objects["sample"]
        labelled = samples.iloc[
            [row for row, one in self._session.answers().items() if one.label]
        ].value_counts()
        sizes = gallery.objects.groupby("sample")["cell"].nunique()
        tables = dict(iter(gallery.results.predictions.samples.groupby("sample"))) if gallery.results else {}
        return [
            SampleResult(
                name, int(sizes.get(name, 0)), int(labelled.get(name, 0)), *_shares(tables.get(name))
            )
            for name in sorted({*sizes.index, *tables}, key=natural_key)
        ]

    def waiting(self, check: Check) -> list[int]:
        """The rows to ask about, in random order. Once they are answered, more are drawn if need be."""
        with self._session.records.lock:
            answers = self._session.answers()
            if all(row in answers for row in self._drawn.get(check, ())):
                self._drawn[check] = self._draw(check)
            return [row for row in self._drawn[check] if row not in answers]

    def withheld(self) -> list[int]:
        """The rows that a check has yet to ask about. Labelling the easy ones first would bias it."""
        with self._session.records.lock:
            plans, answers = self._session.records.checks.lines(), self._session.answers()
        rows = self._ids.get_indexer(plans.loc[plans["ask"].astype(bool), "object_id"])
        return [row for row in rows.tolist() if row >= 0 and row not in answers]

    def _draw(self, check: Check) -> list[int]:
        gallery, answers = self._session.gallery, self._session.answers()
        if gallery.results is None:
            raise ConflictError(
                "There are no results to check yet. Label some objects, and update the results."
            )
        objects = gallery.objects[["object_id"]].join(gallery.results.predictions.objects)
        objects = objects[objects["sample"] == check.sample]
        # Debris in marked frames has a label only in the results. But there, a video's labels have spread.
        objects["label"] = objects["label"].where(gallery.objects["moments"] == 1, "")
        labels = [answers.get(row, NO_ANSWER).label or label for row, label in objects["label"].items()]
        with self._session.records.changing():
            waiting = draw_checklist(
                objects.assign(label=labels),
                self._session.records.checks.path,
                check,
                gallery.not_counted,
                gallery.seed,
                _ROUND,
            )
        return waiting.index.tolist()


def _shares(table: pd.DataFrame | None) -> tuple[str, list[Share]]:
    if table is None:
        return "", []
    counted = table.dropna(subset=["fraction", "low", "high"])[
        ["class", "fraction", "low", "high", "estimate"]
    ]
    return table["basis"].iloc[0], [Share(*row) for row in counted.itertuples(False, None)]
