"""What one fitted model thinks of the objects at hand."""

from dataclasses import dataclass

import numpy as np

from lvqscope.core.arrays import Array
from lvqscope.evaluation.wrong_labels import likely_wrong
from lvqscope.models.interface import Evidence
from lvqscope.ui.page.refitter import Refitter

_NEAREST_CLASSES = 3
_EXAMPLES = 3


@dataclass(frozen=True)
class Example:
    """A prototype, pictured by the labelled objects of its class that lie nearest to it."""

    label: str
    rows: list[int]


class Opinion:
    """Fits a model to the labelled rows and applies it to `rows`, which ascend and include them."""

    def __init__(self, refitter: Refitter, rows: Array, labelled: Array, labels: Array) -> None:
        self.model, held_out = refitter.fit(labelled, labels)
        self.rows = rows
        evidence = refitter.classify(self.model, rows)
        places, codes = np.searchsorted(rows, labelled), np.searchsorted(self.model.classes, labels)

        # A model agrees with nearly every label that it was trained on.
        self._probabilities = evidence.probabilities.copy()
        self._probabilities[places] = held_out
        self._nearest = evidence.prototypes
        self._examples = _examples(self.model.prototype_classes, evidence, places, codes, rows)
        # A class of one has no model that could know it without seeing it.
        judged = np.where(np.bincount(codes)[codes] > 1, codes, -1)
        self.suspects: list[int] = labelled[likely_wrong(held_out, judged)].tolist()
        self.typical = [self._example(self._commonest(code)) for code in range(len(self.model.classes))]

    def probabilities(self, rows: Array) -> Array:
        return self._probabilities[np.searchsorted(self.rows, rows)]

    def nearest(self, row: int, label: str) -> list[Example]:
        """The nearest prototype of the likeliest classes and of `label`; none if the row was not at hand."""
        place = np.searchsorted(self.rows, row)
        if place == len(self.rows) or self.rows[place] != row:
            return []
        codes = np.argsort(-self._probabilities[place])
        codes = codes[(np.arange(len(codes)) < _NEAREST_CLASSES) | (self.model.classes[codes] == label)]
        return [self._example(self._nearest[place, code], without=row) for code in codes]

    def _commonest(self, code: int) -> int:
        return int(np.bincount(self._nearest[:, code], self._probabilities[:, code] + 1e-9).argmax())

    def _example(self, prototype: int, without: int | None = None) -> Example:
        label = str(self.model.classes[self.model.prototype_classes[prototype]])
        return Example(label, [row for row in self._examples[prototype] if row != without][:_EXAMPLES])


def _examples(owners: Array, evidence: Evidence, places: Array, codes: Array, rows: Array) -> list[list[int]]:
    """For each prototype the rows that picture it, and one to spare. Its own members come first."""
    examples = []
    for prototype, code in enumerate(owners):
        members = places[codes == code]
        order = np.lexsort(
            (evidence.distances[members, code], evidence.prototypes[members, code] != prototype)
        )
        examples.append(rows[members[order[: _EXAMPLES + 1]]].tolist())
    return examples
