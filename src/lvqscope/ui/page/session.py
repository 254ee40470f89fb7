"""What has been said about each object of a gallery, and the model that learns from it."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from lvqscope.io.spelling import folded, respellings
from lvqscope.ui.page.gallery import NO_ANSWER, Answer, Answers, Gallery
from lvqscope.ui.page.label_file import answers_in, with_users_cells
from lvqscope.ui.page.learner import Learner
from lvqscope.ui.page.records import Files, Records
from lvqscope.ui.page.shared_table import ConflictError


class Session:
    """Safe to call from several threads. No call waits for a refit."""

    def __init__(self, gallery: Gallery, files: Files) -> None:
        self.gallery, self.records = gallery, Records(files, gallery)
        self.replaced: set[int] = set()
        """The rows whose objects have been split or taken out since the last run."""
        self.has_tracks = gallery.objects["cell"].duplicated().any()
        # Shuffled, because the newest labels stand for what was learned last, and files come sorted by class.
        own_rows = np.random.default_rng(gallery.seed).permutation(list(gallery.own_labels)).tolist()
        self._own = {row: Answer(gallery.own_labels[row], "") for row in own_rows}
        self._lines = self.records.labels.lines()
        self._in_file = answers_in(self._lines)
        self._answers = self._merged()
        self.learner = Learner(gallery, self._answers)

    def close(self) -> None:
        self.learner.close()

    def answers(self) -> Answers:
        """The user's own labels and the page's. Each change makes a new mapping, as the learner keeps one."""
        with self.records.lock:
            if (lines := self.records.labels.lines()) is not self._lines:
                self._lines, self._in_file = lines, answers_in(lines)
                self._answers = self._merged()
                self.learner.learn(self._answers)
            return self._answers

    def sightings_of(self, rows: Collection[int]) -> Collection[int]:
        """`rows`, and whatever else shows the same cells of a video. A label counts for all of them."""
        if not self.has_tracks:
            return rows
        cells = self.gallery.objects["cell"].to_numpy()
        return set(np.flatnonzero(np.isin(cells, cells[list(rows)])).tolist())

    def in_file(self) -> Answers:
        """The page's answers alone."""
        with self.records.lock:
            self.answers()
            return self._in_file

    def reviewed(self) -> set[int]:
        with self.records.lock:
            lines = self.records.labels.lines()
        return set(lines["row"][np.asarray(lines["chosen"]) == "review"].tolist())

    def answer(self, answers: Answers, seen: Mapping[int, str]) -> str:
        """Returns once they are on disk, with a token for `Records.undo`.

        `seen` has the labels that the tab knew of. It may not overwrite any other.
        """
        with self.records.changing() as change:
            present = self.answers()
            for row, answer in answers.items():
                label = present.get(row, NO_ANSWER).label
                if (
                    label
                    and answer.label
                    and folded(label) not in map(folded, [seen.get(row, ""), answer.label])
                ):
                    raise ConflictError(
                        f"Meanwhile, that was labelled “{label}” elsewhere. That label stays."
                    )
            new = {row: line for row, answer in answers.items() if (line := self._line(row, answer))}
            old = self._lines[self._lines["row"].isin(new)]
            lines = self.gallery.objects.iloc[list(new)][["image", "page", "x", "y"]].assign(
                label=[line.label for line in new.values()],
                chosen=[line.chosen for line in new.values()],
                row=list(new),
            )
            lines = with_users_cells(lines, old)
            # A random object stays `random`, so its review takes a second line, without a label.
            if reviewed := [row for row in new if answers[row].chosen == "review" != new[row].chosen]:
                lines = pd.concat(
                    [lines, lines[lines["row"].isin(reviewed)].assign(label="", chosen="review")]
                )
            change.replace(self.records.labels, old, lines)
        self.answers()
        return change.token

    def _line(self, row: int, answer: Answer) -> Answer | None:
        """What to write for an answer, if anything."""
        previous, label = self._in_file.get(row, NO_ANSWER), self._answers.get(row, NO_ANSWER).label
        if not answer.label:  # a skip never erases a label
            return None if label else answer
        if row in self._own and folded(answer.label) == folded(self._own[row].label):
            # A copy of the user's own label would override later corrections of their file.
            return answer._replace(label="") if previous.label or answer.chosen == "review" else None
        if answer.label == label and answer.chosen == "grid":
            return None
        # Otherwise a second look would take the model's errors out of its test.
        return answer._replace(chosen="random") if previous.label and previous.chosen == "random" else answer

    def _merged(self) -> Answers:
        """With classes named as the pipeline will name them."""
        from_page = {row: one for row, one in self._in_file.items() if one.label or row not in self._own}
        answers = self._own | from_page
        changes = respellings(pd.Series([answer.label for answer in answers.values()], dtype=object))
        return answers | {
            row: Answer(changes[label], chosen)
            for row, (label, chosen) in answers.items()
            if label in changes
        }
