"""Add, rename, merge and remove classes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from lvqscope.core.names import NOT_AN_OBJECT, UNKNOWN_CLASS
from lvqscope.io.csv_out import map_text
from lvqscope.io.spelling import folded, tidy
from lvqscope.ui.page.class_keys import KEYS, class_keys
from lvqscope.ui.page.records import Change
from lvqscope.ui.page.session import Session
from lvqscope.ui.page.shared_table import ConflictError


@dataclass(frozen=True)
class ClassEntry:
    name: str
    key: str
    colour: int
    """A number that stays with the class for as long as its key does."""
    labels: int


class Classes:
    """The methods that change anything return a token for `Records.undo`."""

    def __init__(self, session: Session) -> None:
        self._session, self._records = session, session.records
        gallery = session.gallery
        self._brought = [*gallery.model_classes, *sorted(set(gallery.own_labels.values()))]

    def entries(self) -> list[ClassEntry]:
        counts = Counter(answer.label for answer in self._session.answers().values())
        with self._records.lock:
            lines = self._records.labels.lines()
            counts.update(lines.loc[lines["row"] < 0, "label"])  # such as objects that were added just now
            keys = class_keys(self._records.classes.lines(), [*self._brought, *sorted(counts)])
        return [
            ClassEntry(name, key, KEYS.index(key) if key else len(KEYS) + place, counts[name])
            for place, (name, key) in enumerate(keys.items())
        ]

    def add(self, names: Sequence[str]) -> str:
        """They take free keys before any class of the labels that has none stored."""
        with self._records.changing() as change:
            in_use = [entry.name for entry in self.entries()]
            self._store(change, class_keys(self._records.classes.lines(), [*map(tidy, names), *in_use]))
        return change.token

    def remove(self, name: str) -> str:
        with self._records.changing() as change:
            self._refuse_if_brought(name)
            if any(entry.labels for entry in self.entries() if entry.name == name):
                raise ConflictError(f"“{name}” has labels. Rename it to another class to merge the two.")
            self._store(change, {entry.name: entry.key for entry in self.entries() if entry.name != name})
        return change.token

    def rename(self, old: str, new: str) -> str:
        """If there is a class called `new`, the two are merged."""
        with self._records.changing() as change:
            self._refuse_if_brought(old)
            if folded(new) in ("", folded(UNKNOWN_CLASS)):
                raise ConflictError(f"A class cannot be called “{new}”.")
            keys = {entry.name: entry.key for entry in self.entries()}
            others = {folded(name): name for name in [*keys, NOT_AN_OBJECT] if name != old}
            merges, new = folded(new) in others, others.get(folded(new), tidy(new))
            for table, column in ((self._records.labels, "label"), (self._records.checks, "predicted")):
                lines = table.lines()
                own = lines[map_text(lines[column], folded) == folded(old)]
                change.replace(table, own, own.assign(**{column: new}))
            kept = {name: key for name, key in keys.items() if not (merges and name == old)}
            self._store(change, {new if name == old else name: key for name, key in kept.items()})
        return change.token

    def _refuse_if_brought(self, name: str) -> None:
        if folded(name) in map(folded, self._brought):
            raise ConflictError(
                f"“{name}” comes from your own labels or from the model, which the page never changes."
            )

    def _store(self, change: Change, keys: Mapping[str, str]) -> None:
        stored, table = (
            self._records.classes.lines(),
            pd.DataFrame({"class": list(keys), "key": list(keys.values())}),
        )
        if table.to_numpy().tolist() != stored.to_numpy().tolist():
            change.replace(self._records.classes, stored, table)
